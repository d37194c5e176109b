package discover_test

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/cairn/cairn/tools/internal/discover"
)

// TestAScriptIsProposedOnlyIfItFailsWithItsTests has the real shell for its oracle, and a pytest that always fails.
func TestAScriptIsProposedOnlyIfItFailsWithItsTests(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	for _, start := range []string{"", "set -e\n", "set -eo pipefail\n"} {
		for _, body := range []string{
			"pytest", "pytest\necho done", "pytest; echo done", "pytest && true", "pytest || true", "pytest || echo none", "pytest || exit 1",
			"pytest | tee /dev/null", "pytest 2>&1 | cat", "echo start\npytest", "false || true\npytest", "pytest\nstatus=$?\necho done\nexit $status",
			"for a in 1; do pytest; done", "for a in 1; do pytest; done\necho done", "pytest || { echo failed; exit 1; }", "pytest\nexit 0",
		} {
			fails := exec.CommandContext(t.Context(), bash, "-c", "pytest() { return 1; }\n"+start+body).Run() != nil
			found := discover.Checks(project(t, files{"Makefile": "test:\n\t./all.sh\n", "all.sh": "#!/bin/bash\n" + start + body + "\n"}))
			if proposed := len(found.Items) > 0 && slices.Contains(found.Items[0].Run, "make"); proposed != fails {
				t.Errorf("%q: proposed is %v, but fails is %v", start+body, proposed, fails)
			}
		}
	}
}

func TestNoCheckThatCannotFail(t *testing.T) {
	proposals{
		"a line that Make ignores":    {files{"Makefile": "test:\n\t-pytest\n"}, nil},
		"a clean-up on the same line": {files{"Makefile": "test:\n\tdb up; pytest; db down\n"}, nil},
		"a clean-up on the next":      {files{"Makefile": "test:\n\tpytest\n\tdb down\n"}, []string{"make test"}},
		"a pipe that Make watches":    {files{"Makefile": "SHELL = bash -o pipefail\ntest:\n\tpytest | tee log\n"}, []string{"make test"}},
		"a script that is called":     {files{"package.json": scripts(`"test": "npm run all | tail", "all": "pytest"`)}, nil},
		"a recipe that is one script": {files{"justfile": "test:\n  #!/bin/sh\n  pytest\n  echo done\n"}, nil},
		"task":                        {files{"Taskfile.yml": "tasks:\n  test:\n    cmds: [{cmd: pytest, ignore_error: true}]\n"}, nil},
		"rake":                        {files{"Rakefile": "task :test do\n  system 'rspec'\nend\n"}, nil},
		"gradle":                      {files{"build.gradle": "test { ignoreFailures = true }"}, nil},
		"maven":                       {files{"pom.xml": "<project><testFailureIgnore>true</testFailureIgnore></project>"}, nil},
		"packages that only say so":   {files{"package.json": `{"workspaces": ["a"], "scripts": {"test": "npm test -ws"}}`, "a/package.json": scripts(`"test": "echo none"`)}, nil},
		"linters":                     {files{"Makefile": "lint:\n\tgofmt -l .\ncheck:\n\tflake8 --exit-zero\ntypecheck:\n\tmypy || true\n"}, nil},
		"a linter before the tests":   {files{"Makefile": "test:\n\t-flake8\n\tpytest\n"}, []string{"make test"}},
	}.check(t)
}
