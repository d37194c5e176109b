package runner

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/runner/process"
	"github.com/cairn/cairn/schemas"
)

// providersVariable names the file that holds the results of a check's providers.
const providersVariable = "CAIRN_PROVIDERS"

// The base of a check's environment. docs/checks.md lists it.
var (
	// placeVariables say where things are on this machine. They are passed on, and are in no key.
	placeVariables = []string{
		"HOME", "USER", "LOGNAME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
		"GOPATH", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOPRIVATE", "GONOSUMDB", "GOSUMDB", "CARGO_HOME", "RUSTUP_HOME", "GRADLE_USER_HOME",
		"NVM_DIR", "PNPM_HOME", "VOLTA_HOME", "PYENV_ROOT", "ASDF_DATA_DIR", "MISE_DATA_DIR",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
		"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH",
		"APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
	}
	// searchVariables choose among this machine's programs. They are compared only with its own runs.
	searchVariables = []string{"PATH", "GOROOT", "JAVA_HOME", "DOTNET_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX", "DEVELOPER_DIR", "SDKROOT"}
	// behaviourVariables change what a toolchain does, so they are in the key.
	behaviourVariables = []string{"GOFLAGS", "GOTOOLCHAIN", "RUSTUP_TOOLCHAIN", "PYENV_VERSION"}
	// colourOff wins over everything else.
	colourOff = []string{
		"NO_COLOR=1", "TERM=dumb", "CLICOLOR=0", "CLICOLOR_FORCE=0", "FORCE_COLOR=0",
		"CARGO_TERM_COLOR=never", "PY_COLORS=0", "UV_NO_COLOR=1", "npm_config_color=false", "PNPM_CONFIG_COLOR=false",
	}
	// shellBookkeeping differs from one call to the next, and is left out of the key of `cairn run`.
	shellBookkeeping = []string{"_", "PWD", "OLDPWD", "SHLVL", process.MarkVariable}
)

// variables is an environment by name.
type variables map[string]string

func (v variables) set(name, value string) {
	if runtime.GOOS == "windows" {
		name = strings.ToUpper(name)
	}
	v[name] = value
}

func (v variables) setAll(entries ...string) {
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			v.set(name, value)
		}
	}
}

func (v variables) names() []string { return slices.Sorted(maps.Keys(v)) }

func (v variables) entries() []string {
	entries := v.names()
	for i, name := range entries {
		entries[i] += "=" + v[name]
	}
	return entries
}

// inherited takes the named variables that are set. A name that ends in * takes all that start so.
func inherited(names ...string) variables {
	v := variables{}
	for _, name := range names {
		if prefix, isPattern := strings.CutSuffix(name, "*"); isPattern {
			v.setAll(slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, prefix) })...)
		} else if value, isSet := os.LookupEnv(name); isSet {
			v.set(name, value)
		}
	}
	return v
}

// environment is what a command gets, and the part of that which counts in its key.
type environment struct{ all, keyed variables }

func environmentOf(c schemas.Case, dir string) environment {
	env := environment{all: inherited("*"), keyed: inherited("*")}
	if !c.Open {
		env = closedEnvironment(c)
	}
	for _, name := range shellBookkeeping {
		delete(env.keyed, name)
	}
	env.all.set("PWD", dir)
	return env
}

func closedEnvironment(c schemas.Case) environment {
	// A fixed locale makes sorting and messages the same on every machine.
	keyed := variables{"LANG": "C.UTF-8"}
	if runtime.GOOS == "darwin" {
		keyed["LANG"] = "en_US.UTF-8"
	}
	maps.Copy(keyed, inherited(slices.Concat(behaviourVariables, c.PassEnv)...))
	for name, value := range c.Env {
		keyed.set(name, value)
	}
	keyed.setAll(colourOff...)
	keyed.setAll("CAIRN_CHECK="+c.ID, "CAIRN_TARGET="+c.Target)

	all := inherited(slices.Concat(placeVariables, searchVariables)...)
	maps.Copy(all, keyed)
	return environment{all: all, keyed: keyed}
}

// digests identify the keyed variables and the search for programs, with this machine's folders taken out.
func (e environment) digests(here places) (keyed, search string) {
	var searched []string
	for _, name := range searchVariables {
		searched = append(searched, e.all[name])
	}
	return schemas.ShortDigest(32, here.hide(strings.Join(e.keyed.entries(), "\x00"))), schemas.ShortDigest(32, here.hide(strings.Join(searched, "\x00")))
}
