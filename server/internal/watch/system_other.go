//go:build !linux

package watch

import (
	"errors"
	"os"
)

// ordered is false because kqueue and Windows report each folder on its own, so
// no event proves that the others have arrived. Kqueue also costs a descriptor for each file.
const ordered = false

func openCookie() (*os.File, error) { return nil, errors.ErrUnsupported }

func requireLocal(string) error { return errors.ErrUnsupported }
