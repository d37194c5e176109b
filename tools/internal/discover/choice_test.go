package discover_test

import (
	"strings"
	"testing"
)

const workflow = ".github/workflows/ci.yml"

func runs(commands ...string) string {
	return "on: [pull_request]\njobs:\n  a:\n    steps:\n    - run: " + strings.Join(commands, "\n    - run: ")
}

func TestCITellsWhichScriptCounts(t *testing.T) {
	proposals{
		"the named script that CI runs": {
			files{"package.json": scripts(`"test": "jest a", "test:ci": "jest"`), "AGENTS.md": "`npm test` or `npm run test:ci`", workflow: runs("npm run test:ci")},
			[]string{"npm run test:ci"},
		},
		"a script of any name": {
			files{
				"pyproject.toml": "[tool.pytest]", "Makefile": "test-books:\n\tpytest books\ncheck-tests:\n\tuv run pytest\n",
				workflow: runs("make test-books", "make check-tests | tee log"),
			},
			[]string{"make check-tests"},
		},
		"a workflow that no change starts": {
			files{"pyproject.toml": "[tool.pytest]", "Makefile": "slow-tests:\n\tpytest\n", workflow: "on: schedule\njobs: {a: {steps: [{run: make slow-tests}]}}"},
			[]string{"pytest"},
		},
		"a job's folder": {
			files{"web/package.json": scripts(`"test:web": "jest"`), workflow: "on: push\njobs: {a: {defaults: {run: {working-directory: web}}, steps: [{run: npm run test:web}]}}"},
			[]string{"npm run test:web in web for web/**"},
		},
		"the twin that runs once": {
			files{
				"package.json": scripts(`"test": "pnpm -r test"`), "pnpm-workspace.yaml": "",
				"a/package.json": scripts(`"test": "vitest", "test:run": "vitest run"`), workflow: runs("pnpm -r test:run"),
			},
			[]string{"pnpm -r run test:run"},
		},
		"features": {
			files{"Cargo.toml": "[workspace]", workflow: runs("cargo test -p a --features x", "cargo test --workspace --all-features --exclude gpu -v")},
			[]string{"cargo test --workspace --all-features --exclude gpu"},
		},
		"a mark for services": {files{"pyproject.toml": "[tool.pytest]", workflow: runs(`python -m pytest -m "not integration"`)}, []string{"pytest -m not integration"}},
		"a job's own mark":    {files{"pyproject.toml": "[tool.pytest]", workflow: runs(`pytest -m "not latest"`)}, []string{"pytest"}},
		"a matrix":            {files{"Cargo.toml": "[package]", workflow: runs("cargo test --features ${{ matrix.set }}")}, []string{"cargo test"}},
		"a broken workflow":   {files{"Cargo.toml": "[package]", workflow: "on: [push\n"}, []string{"cargo test"}},
	}.check(t)
}

func TestTestsThatNeedServicesAreLeftOut(t *testing.T) {
	const browser = `"test": "npm run test:unit && playwright test", "test:unit": "jest"`
	proposals{
		"a browser":             {files{"package.json": scripts(browser), "AGENTS.md": "`npm test`"}, []string{"npm run test:unit"}},
		"unless CI runs it all": {files{"package.json": scripts(browser), workflow: runs("npm test")}, []string{"npm run test"}},
		"a project": {
			files{"package.json": scripts(`"test": "vitest run", "test:unit": "vitest run --project=unit", "test:e2e": "vitest run --project=e2e"`)},
			[]string{"npm run test:unit"},
		},
		"other settings": {
			files{"package.json": scripts(`"test": "vitest run", "test:unit": "vitest run src", "test:e2e": "vitest run -c e2e.ts test/e2e"`)},
			[]string{"npm run test"},
		},
		"a folder":          {files{"Makefile": "test:\n\tpytest tests/\ntest-unit:\n\tpytest tests/unit\ntest-e2e:\n\tpytest tests/e2e\n"}, []string{"make test-unit"}},
		"an ignored folder": {files{"Makefile": "test:\n\tpytest tests --ignore=tests/e2e\ntest-unit:\n\tpytest tests/unit\ntest-e2e:\n\tpytest tests/e2e\n"}, []string{"make test"}},
		"the long tests":    {files{"justfile": "test:\n  go test -short ./...\ntest-all:\n  go test ./...\n"}, []string{"just test"}},
		"another system":    {files{"macOS.slnf": "{}", "Core.slnf": "{}", "AGENTS.md": "`dotnet test macOS.slnf`, `dotnet test Core.slnf`"}, []string{"dotnet test Core.slnf"}},
	}.check(t)
}

func TestEachSuiteGetsOneCheck(t *testing.T) {
	proposals{
		"a package that the workspace runs too": {
			files{"package.json": "{}", "pnpm-workspace.yaml": "", "a/package.json": scripts(`"test": "jest"`), "AGENTS.md": "`cd a && pnpm test`"},
			[]string{"pnpm -r run test"},
		},
		"a package that lacks the workspace's script": {
			files{
				"package.json": scripts(`"test:unit": "pnpm -r test:unit"`), "pnpm-workspace.yaml": "",
				"a/package.json": scripts(`"test:unit": "jest"`), "b/package.json": scripts(`"test": "jest"`),
			},
			[]string{"pnpm run test:unit", "pnpm run test in b for b/**"},
		},
		"a linter that the tests run": {files{"package.json": scripts(`"test": "npm run lint && jest", "lint": "eslint ."`)}, []string{"npm run test"}},
		"a workspace of its own": {
			files{"Cargo.toml": "[workspace]", "a/Cargo.toml": "[package]\n# See [workspace].", "b/Cargo.toml": "[workspace]"},
			[]string{"cargo test --workspace", "cargo test --workspace in b for b/**"},
		},
		"the members beside a root package": {
			files{"Cargo.toml": "[package]\n[workspace]\nmembers = ['a']", "AGENTS.md": "Run `cargo test`."},
			[]string{"cargo test --workspace"},
		},
		"folders with no tests": {
			files{"a/package.json": scripts(`"test": "jest"`), "a/App.js": "", "b/Cargo.toml": "[package]", "b/lib.rs": "", "c/Cargo.toml": "[package]", "c/lib.rs": "#[test]"},
			[]string{"cargo test in c for c/**"},
		},
		"a target that no project has": {files{"package.json": "{}", "nx.json": `{"targetDefaults": {"test": {}}}`}, nil},
		"jvm modules beside an app": {
			files{"settings.gradle": "include 'core'", "core/build.gradle": "id 'java-library'", "core/src/test/A.kt": "", "AGENTS.md": "`gradle testDebugUnitTest`"},
			[]string{"gradle test"},
		},
		"functional tests":          {files{"settings.gradle": "//", "src/functionalTest/A.kt": "", "AGENTS.md": "`gradle test`"}, []string{"gradle check"}},
		"all suites, by the words":  {files{"settings.gradle": "//", "AGENTS.md": "`gradle test` for a few.\n`gradle check` runs all tests."}, []string{"gradle check"}},
		"the solution with tests":   {files{"A.sln": "Shop", "Whole.sln": "Shop.Tests"}, []string{"dotnet test Whole.sln"}},
		"one of two test projects":  {files{"A.sln": "Tests", "a/A.Tests.csproj": "<", "b/B.Tests.csproj": "<", "AGENTS.md": "`dotnet test a`"}, []string{"dotnet test A.sln"}},
		"the only unit tests":       {files{"A.sln": "Tests", "a/A.Tests.csproj": "<", "b/A.Tests.E2E.csproj": "<", "AGENTS.md": "`dotnet test a -c Release`"}, []string{"dotnet test a -c Release"}},
		"a solution further down":   {files{"src/A.sln": "Tests", "AGENTS.md": "`dotnet test --solution src/A.sln`"}, []string{"dotnet test --solution src/A.sln for src/**"}},
		"a failure that is printed": {files{"Makefile": "test:\n\tpytest || echo none\n"}, nil},
	}.check(t)
}

func TestCommandsRunAsTheProjectNeeds(t *testing.T) {
	proposals{
		"an environment that is taken for granted": {
			files{"pyproject.toml": "[tool.uv.workspace]", "uv.lock": "", "AGENTS.md": "`pytest -s --junitxml=out.xml`"},
			[]string{"uv run --frozen --all-packages pytest -s"},
		},
		"a script that all tests must pass": {
			files{"Makefile": "test:\n\tgo test ./...\ntest-race:\n\tgo test -race ./...\n", "AGENTS.md": "All tests must pass `make test-race`."},
			[]string{"make test-race"},
		},
		"clippy's own options": {
			files{"Cargo.toml": "[package]", "clippy.toml": "", "AGENTS.md": "`cargo clippy --fix -- -D warnings`, `cargo clippy --all-features -- -D warnings`"},
			[]string{"cargo test", "cargo clippy --all-features -- -D warnings"},
		},
		"mypy's own folder": {files{"pyproject.toml": "[tool.mypy]", "src/a.py": "", workflow: runs("uv run mypy src")}, []string{"mypy src"}},
		"a branch that watches on request": {
			files{"package.json": scripts(`"test": "sh t.sh"`), "t.sh": "W=false\ncase $1 in\n  -w|--watch) W=true ;;\nesac\nif [ \"$W\" = true ]; then\n  jest --watch\nfi\njest\n"},
			[]string{"npm run test"},
		},
		"a package that is left out": {
			files{
				"package.json": scripts(`"test": "pnpm -r --filter '!@shop/demo*' test"`), "pnpm-workspace.yaml": "",
				"a/package.json": scripts(`"test": "jest"`), "b/package.json": `{"name": "@shop/demo-b", "scripts": {"test": "jest -u"}}`,
			},
			[]string{"pnpm run test"},
		},
		"a program that writes where only its caller knows": {
			files{"package.json": scripts(`"test": "node pack.js && jest"`), "pack.js": "fs.writeFileSync(path.join(folder, 'package.json'), '')", "a.test.js": ""},
			[]string{"npm run test"},
		},
		"a pipeline's builds": {
			files{"package.json": "{}", "pnpm-workspace.yaml": "", "turbo.json": `{"tasks": {"test": {"dependsOn": ["^build"]}}}`, "a/package.json": scripts(`"test": "jest", "build": "tsc"`)},
			[]string{"pnpm exec turbo run test"},
		},
		"a pipeline whose output is tracked": {
			files{
				"package.json": "{}", "pnpm-workspace.yaml": "", "nx.json": `{"targetDefaults": {"test": {"dependsOn": [{"target": "table"}]}}}`, "a/table.json": "",
				"a/package.json": `{"scripts": {"test": "jest"}, "nx": {"targets": {"table": {"outputs": ["{projectRoot}/table.json"]}}}}`,
			},
			[]string{"pnpm -r run test"},
		},
	}.check(t)
}
