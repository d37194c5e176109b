package paths

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

var (
	protectedFolders = []string{
		".git", ".hg", ".svn", ".ssh", ".aws", ".azure", ".gnupg", ".kube",
		"node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".venv", "venv", "site-packages", ".terraform",
	}
	credentialFiles = []string{
		".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".vault-token", ".dev.vars",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "kubeconfig",
		"credentials.json", "credentials.toml", "credentials.yml", "credentials.yaml", "credentials.xml", "credentials.csv",
		"secrets.json", "secrets.toml", "secrets.yml", "secrets.yaml", "client_secret.json", "service-account.json", "terraform.tfstate.backup",
	}
	credentialExtensions = []string{".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate"}
	templateWords        = []string{"example", "sample", "template", "dist", "defaults"}
	// Beside one of these, a folder named vendor holds dependencies; elsewhere it may be about suppliers.
	vendoringManifests = []string{"go.mod", "composer.json", "Gemfile", "Cargo.toml"}
)

// Protected reports whether a clean relative path is version control's, a
// dependency's or a credential, at any depth. Nothing lifts a protection.
func Protected(root, rel string) bool {
	var parent, part string
	depth := 0
	for spelt := range strings.SplitSeq(strings.ToLower(rel), "/") {
		parent = part
		part = spelt
		for strings.HasSuffix(part, ".") || strings.HasSuffix(part, " ") {
			part = part[:len(part)-1] // Windows ignores these.
		}
		switch {
		case slices.Contains(protectedFolders, part),
			part == "vendor" && (depth == 0 || hasManifest(root, strings.Split(rel, "/")[:depth])),
			parent == schemas.Folder && part == "local",
			parent == ".docker" && part == "config.json",
			part == ".env":
			return true
		}
		depth++
	}
	return credential(part) || part == "credentials" && !disk.IsDir(filepath.Join(root, rel))
}

func credential(name string) bool {
	if strings.HasPrefix(name, ".env.") || path.Ext(name) == ".env" {
		return !slices.ContainsFunc(strings.Split(name, "."), func(word string) bool { return slices.Contains(templateWords, word) })
	}
	return slices.Contains(credentialFiles, name) || slices.Contains(credentialExtensions, path.Ext(name))
}

func hasManifest(root string, folder []string) bool {
	return slices.ContainsFunc(vendoringManifests, func(name string) bool {
		_, err := disk.Lstat(filepath.Join(root, filepath.Join(folder...), name))
		return err == nil
	})
}
