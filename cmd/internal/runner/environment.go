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

// The base of a check's environment. docs/checks.md sums it up.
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
	// hookBookkeeping is what git tells each of its hooks about the commit under way.
	hookBookkeeping = []string{
		"GIT_EXEC_PATH", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_EDITOR", "GIT_REFLOG_ACTION",
		"GIT_CONFIG_PARAMETERS", "GIT_AUTHOR_DATE", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL",
	}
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
	} else {
		env.keyed.dropHookBookkeeping(c.Run)
	}
	for _, name := range shellBookkeeping {
		delete(env.keyed, name)
	}
	env.all.set("PWD", dir)
	return env
}

// dropHookBookkeeping undoes what git did to the environment, if git started this process.
// A variable that the command line mentions stays, since the command reads it.
func (v variables) dropHookBookkeeping(argv []string) {
	if v["GIT_EXEC_PATH"] == "" {
		return
	}
	v["PATH"] = withoutGitPrograms(v["PATH"])
	line := strings.Join(argv, " ")
	for name := range v {
		// A merge names each commit that it takes in GITHEAD_<id>.
		ofMerge := strings.HasPrefix(name, "GITHEAD_") && !strings.Contains(line, "GITHEAD_")
		if ofMerge || slices.Contains(hookBookkeeping, name) && !strings.Contains(line, name) {
			delete(v, name)
		}
	}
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
		searched = append(searched, withoutGitPrograms(e.all[name]))
	}
	return schemas.ShortDigest(32, here.hide(strings.Join(e.keyed.entries(), "\x00"))), schemas.ShortDigest(32, here.hide(strings.Join(searched, "\x00")))
}

// withoutGitPrograms takes off the folder of git's own programs, which git puts first on the PATH of a hook.
func withoutGitPrograms(searchPath string) string {
	folder := os.Getenv("GIT_EXEC_PATH")
	if folder == "" {
		return searchPath
	}
	return strings.TrimPrefix(searchPath, folder+string(os.PathListSeparator))
}

// hints give two bytes of each keyed variable's digest, by which a later miss names those that changed.
func (e environment) hints(here places) map[string]string {
	hints := make(map[string]string, len(e.keyed))
	for name, value := range e.keyed {
		hints[name] = schemas.ShortDigest(4, name, here.hide(value))
	}
	return hints
}
