// Package page drives `cairn ui` in headless Chromium. It needs chromium on the PATH, and the build tag e2e:
//
//	go test -tags e2e ./cmd/internal/e2e/page
package page
