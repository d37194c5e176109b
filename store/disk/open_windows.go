package disk

import (
	"bytes"
	"io"

	"github.com/rogpeppe/go-internal/robustio"
)

// openRegular tries again while Windows refuses the file, as it does during another process's rename onto it.
func openRegular(path string) (io.ReadCloser, error) {
	data, err := robustio.ReadFile(path)
	return io.NopCloser(bytes.NewReader(data)), err
}
