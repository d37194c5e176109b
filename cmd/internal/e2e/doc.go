// Package e2e drives the real binary with real MCP clients: the Inspector, the
// conformance suite, Claude Code and Codex. It needs Linux, Node 22 or newer and the build tag e2e:
//
//	npm install --prefix .ci/clients --ignore-scripts
//	CAIRN_E2E_CLIENTS=$PWD/.ci/clients go test -tags e2e ./cmd/e2e
//
// The suite runs in a network namespace that has loopback alone. Each client
// gets a fresh home folder and none of the caller's environment.
package e2e
