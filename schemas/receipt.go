package schemas

import "strings"

// The lengths of the two digests that `read` takes.
const (
	ReceiptChars      = 10
	BundleDigestChars = 16
)

// IsReceipt reports whether an entry of `read` has the form of a receipt or of a contextBundleDigest. Any other is a path.
func IsReceipt(entry string) bool {
	return (len(entry) == ReceiptChars || len(entry) == BundleDigestChars) && strings.Trim(entry, "0123456789abcdef") == ""
}
