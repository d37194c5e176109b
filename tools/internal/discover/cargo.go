package discover

import "github.com/pelletier/go-toml/v2"

// cargoPackage has a table in place of a value that it inherits from the workspace.
type cargoPackage struct {
	Edition     any `toml:"edition"`
	RustVersion any `toml:"rust-version"`
}

func readCargo(m *manifest) {
	var cargo struct {
		Package   *cargoPackage
		Workspace *struct{ Package cargoPackage }
	}
	if toml.Unmarshal(m.text, &cargo) != nil || cargo.Package == nil && cargo.Workspace == nil {
		return
	}
	place := m.place("[package]")
	var all []string
	shared := cargo.Package
	if cargo.Workspace != nil {
		place = m.place("[workspace]")
		all = []string{"--workspace"}
		if shared == nil || cargo.Workspace.Package != (cargoPackage{}) {
			shared = &cargo.Workspace.Package
		}
	}
	if edition, ok := shared.Edition.(string); ok {
		m.fact("rust-edition", m.place("edition", "="), "The code is Rust, edition "+edition+".")
	}
	if version, ok := shared.RustVersion.(string); ok {
		m.fact("rust-version", m.place("rust-version", "="), "The code must build with Rust "+version+".")
	}
	m.check("cargo-test", place, "The Rust tests pass.", append([]string{"cargo", "test"}, all...)...)
	if m.beside("clippy.toml") || m.beside(".clippy.toml") || m.place("[lints.clippy]") != "" || m.place("[workspace.lints.clippy]") != "" {
		m.check("cargo-clippy", place, "Clippy finds no error.", append([]string{"cargo", "clippy", "--all-targets"}, all...)...)
	}
}
