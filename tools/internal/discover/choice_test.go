package discover_test

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/tools/internal/discover"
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
		"a framework":         {files{"A.sln": "Tests", workflow: runs("dotnet test A.sln --no-build --framework net8.0")}, []string{"dotnet test A.sln --framework net8.0"}},
		"a part, where the script for all rewrites": {files{"package.json": scripts(`"test": "jest -u", "test:size": "jest size"`), workflow: runs("npm run test:size")}, nil},
		"a part, beside the packages' tests": {
			files{"package.json": scripts(`"test:scripts": "jest scripts"`), "pnpm-workspace.yaml": "", "a/package.json": scripts(`"test": "jest"`), workflow: runs("pnpm test:scripts")},
			[]string{"pnpm run test:scripts", "pnpm -r run test"},
		},
		"test, where nothing asks for all": {files{"justfile": "test:\n  pest a\ntest-all:\n  pest\n", workflow: runs("just test")}, []string{"just test"}},
		"doctests that the runner leaves out": {
			files{"Cargo.toml": "[package]", "AGENTS.md": "Run `cargo nextest run`.", workflow: runs("cargo test --doc")},
			[]string{"cargo nextest run", "cargo test --doc"},
		},
		"a matrix":          {files{"Cargo.toml": "[package]", workflow: runs("cargo test --features ${{ matrix.set }}")}, []string{"cargo test"}},
		"a broken workflow": {files{"Cargo.toml": "[package]", workflow: "on: [push\n"}, []string{"cargo test"}},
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
		"a third kind":      {files{"package.json": scripts(`"test": "run-s test:*", "test:unit": "jest", "test:integration": "jest it", "test:e2e": "playwright test"`)}, []string{"npm run test"}},
		"a filter that only leaves out": {
			files{"A.sln": "Tests", "AGENTS.md": "`dotnet test`, `dotnet test --filter Name=A` or `dotnet test --filter \"Kind!=Live\" -v q`"},
			[]string{"dotnet test --filter Kind!=Live -v q"},
		},
		"a filter that only saves time": {files{"A.sln": "Tests", "AGENTS.md": "`dotnet test --filter Kind!=Slow`\n`dotnet test`"}, []string{"dotnet test"}},
		"a module that is left out":     {files{"pom.xml": "<project/>", "AGENTS.md": "`mvn test -pl a`, `mvn test` or `mvn test -pl '!old'`"}, []string{"mvn test -pl !old"}},
		"a folder that needs keys": {
			files{"pyproject.toml": "[tool.pytest]", "tests/integration/test_a.py": "", "AGENTS.md": "Run `pytest tests/unit`.\nIntegration tests require API keys."},
			[]string{"pytest tests/unit"},
		},
		"an end-to-end runner": {files{"Cargo.toml": "[package]", "e2e/run_tests": "#!/bin/sh\ndrive", "AGENTS.md": "See `e2e/run_tests`."}, []string{"cargo test"}},
		"the long tests":       {files{"justfile": "test:\n  go test -short ./...\ntest-all:\n  go test ./...\n"}, []string{"just test"}},
		"another system":       {files{"macOS.slnf": "{}", "Core.slnf": "{}", "AGENTS.md": "`dotnet test macOS.slnf`, `dotnet test Core.slnf`"}, []string{"dotnet test Core.slnf"}},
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
		"functional tests":         {files{"settings.gradle": "//", "src/functionalTest/A.kt": "", "AGENTS.md": "`gradle test`"}, []string{"gradle check"}},
		"all suites, by the words": {files{"settings.gradle": "//", "AGENTS.md": "`gradle test` for a few.\n`gradle check` runs all tests."}, []string{"gradle check"}},
		"the solution with tests":  {files{"A.sln": "Shop", "Whole.sln": "Shop.Tests"}, []string{"dotnet test Whole.sln"}},
		"one of two test projects": {files{"A.sln": "Tests", "a/A.Tests.csproj": "<", "b/B.Tests.csproj": "<", "AGENTS.md": "`dotnet test a`"}, []string{"dotnet test A.sln"}},
		"the only unit tests":      {files{"A.sln": "Tests", "a/A.Tests.csproj": "<", "b/A.Tests.E2E.csproj": "<", "AGENTS.md": "`dotnet test a -c Release`"}, []string{"dotnet test a -c Release"}},
		"a solution further down":  {files{"src/A.sln": "Tests", "AGENTS.md": "`dotnet test --solution src/A.sln`"}, []string{"dotnet test --solution src/A.sln for src/**"}},
		"a package with another tool": {
			files{"package.json": scripts(`"test": "jest"`), "pnpm-workspace.yaml": "", "a/package.json": scripts(`"test": "vitest run"`)},
			[]string{"pnpm run test", "pnpm -r run test"},
		},
		"go's workspace, at any depth": {
			files{"go.work": "use (\n\t./a/b/c/d\n\t// ./old\n)", "a/b/c/d/go.mod": module, "old/go.mod": module},
			[]string{"GOWORK=off go test ./... in old for old/**", "go test ./... in a/b/c/d for a/b/c/d/**", "GOWORK=off go vet ./... in old for old/**"},
		},
		"a module far down": {files{"go.mod": module, "a/b/c/d/go.mod": module, "a/b/c/d/a_test.go": ""}, []string{"go test ./...", "go test ./... in a/b/c/d for a/b/c/d/**", "go vet ./..."}},
		"a package outside the workspace": {
			files{"package.json": `{"workspaces": ["a"], "scripts": {"test": "jest"}}`, "sdk/package.json": scripts(`"test": "jest"`), "sdk/bun.lock": ""},
			[]string{"npm run test", "bun run test in sdk for sdk/**"},
		},
		"a script that no package has":      {files{"package.json": scripts(`"test": "turbo run test"`), "a/package.json": "{}"}, nil},
		"a script for the bindings alone":   {files{"Cargo.toml": "[package]", "js/a": "", "Makefile": "test-js:\n\tcd js && uvu\n"}, []string{"make test-js for js/**", "cargo test"}},
		"only benchmarks":                   {files{"pyproject.toml": "[tool.pytest]", "bench/test_speed.py": ""}, nil},
		"a build script above its solution": {files{"src/A.sln": "Tests", "build.sh": "dotnet run -- $@", "AGENTS.md": "`./build.sh test`"}, []string{"./build.sh test"}},
		"an app's template test":            {files{"app/build.gradle": "//", "app/src/test/ExampleUnitTest.kt": ""}, nil},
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
		"tools that are not set up": {
			files{"pyproject.toml": "[tool.pytest]\n[tool.ruff]", "uv.lock": "", "AGENTS.md": "```\ntox\nnox\npytest -n 8\n```"},
			[]string{"uv run --frozen pytest"},
		},
		"the options of a script that also formats":  {files{"go.mod": module, "Makefile": "test:\n\tgo fmt ./...\n\tgo test -race ./... 2>&1\n"}, []string{"go test -race ./...", "go vet ./..."}},
		"a tool without its watch":                   {files{"package.json": scripts(`"test": "jest --ci --watchAll"`)}, []string{"npx --no-install jest --ci"}},
		"jest's workers":                             {files{"package.json": scripts(`"test": "jest -w 2"`)}, []string{"npm run test"}},
		"karma":                                      {files{"package.json": scripts(`"test": "karma start"`), "karma.conf.js": "singleRun: false", "a.spec.js": ""}, []string{"npx --no-install karma start --single-run"}},
		"bun's own runner, after an option":          {files{"package.json": scripts(`"test": "bun --env-file=.env test"`)}, []string{"npm run test"}},
		"a variable that only sounds like an update": {files{"Makefile": "export NO_UPDATE_NOTIFIER=1\ntest:\n\tjest\n"}, []string{"make test"}},
		"gnu's name for the tests":                   {files{"Makefile": "check:\n\t./t\n", "tests/a.c": ""}, []string{"make check"}},
		"the full suite after the quick one":         {files{"pytest.ini": "[pytest]", "AGENTS.md": "- Fast tests: `pytest -m 'not big'`\n- Full suite: `pytest`"}, []string{"pytest"}},
		"options with values":                        {files{"pytest.ini": "[pytest]", "AGENTS.md": "`pytest -W error -p no:sugar --cov src`"}, []string{"pytest -W error -p no:sugar --cov src"}},
		"an indented block, with an export and a line that goes on": {
			files{"Cargo.toml": "[package]", "AGENTS.md": "- A step\n\n    cargo test --release\n\nThen:\n\n    export TZ=UTC\n    $ cargo test \\\n      --all-features\n"},
			[]string{"TZ=UTC cargo test --all-features"},
		},
		"powershell":                                {files{"A.sln": "Tests", "AGENTS.md": "```\nPS> dotnet test .\\A.sln -c Release\n```"}, []string{"dotnet test ./A.sln -c Release"}},
		"tox's environment for tests":               {files{"tox.ini": "[tox]", "AGENTS.md": "`tox -e lint`, then `tox -e unit`"}, []string{"tox -e unit"}},
		"a script that is on no PATH":               {files{"run-tests.sh": "bats .", "AGENTS.md": "See `run-tests.sh`."}, []string{"./run-tests.sh"}},
		"a task that is not there":                  {files{"Gemfile": "gemspec", ".rspec": "", "Rakefile": "task :build", "AGENTS.md": "Run `rake spec`. There is no `bin/rspec`.", "bin/rspec": "rspec"}, []string{"bundle exec rspec"}},
		"a formatter's script that only looks":      {files{"justfile": "test: fmt\n  cargo test\nfmt:\n  cargo fmt --check\n"}, []string{"just test"}},
		"a task of the project's own that corrects": {files{"build.gradle": "shards { autoCorrect = true }", "src/commonMain/A.kt": ""}, []string{"gradle check"}},
		"quarkiverse's manual": {
			files{"pom.xml": "<project><parent><groupId>io.quarkiverse</groupId></parent></project>", "docs/pom.xml": ""},
			[]string{"mvn test --projects=!docs -Dformatter.skip=true -Dimpsort.skip=true"},
		},
		"a cell of hatch's matrix": {
			files{"pyproject.toml": "[tool.hatch.envs.tests.scripts]\ntest = 'pytest'", "AGENTS.md": "`hatch run tests.py3.12:test`"},
			[]string{"hatch run tests.py3.12:test"},
		},
		"a command that a long sentence speaks of": {
			files{"pom.xml": "<project/>", "AGENTS.md": "```\nmvn clean install\n```\nIf you would rather use `mvn test` in one of the modules, then you must first generate all of its sources."},
			[]string{"mvn clean verify"},
		},
		"a generator that writes among the sources": {
			files{"pom.xml": "<project><build><plugins><plugin><artifactId>pojo-maven-plugin</artifactId><configuration><outputDirectory>src/main/java</outputDirectory>" +
				"</configuration><executions><execution><goals><goal>generate</goal></goals></execution></executions></plugin></plugins></build></project>"},
			[]string{"mvn test -Dpojo.skip=true"},
		},
		"a binary that must be built first": {files{"Package.swift": "Package(.binaryTarget(name: \"A\", path: \"A.xcframework\"), .testTarget())"}, nil},
		"mypy's own folder":                 {files{"pyproject.toml": "[tool.mypy]", "src/a.py": "", workflow: runs("uv run mypy src")}, []string{"mypy src"}},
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

func TestALargeGoWorkspaceGetsOneCheck(t *testing.T) {
	workspace := func(version string) files {
		all := files{"go.work": "go " + version + "\n"}
		for _, name := range "abcdefghi" {
			all["go.work"] += "use ./m/" + string(name) + "\n"
			all["m/"+string(name)+"/go.mod"] = module
		}
		return all
	}
	rooted := workspace("1.25")
	rooted["go.mod"] = module
	rooted["go.work"] += "use .\n"
	proposals{
		"with a module at the root": {rooted, []string{"go test work", "go vet work"}},
		"with the pattern":          {workspace("1.25.1"), []string{"go test work"}},
		"before it":                 {workspace("1.24"), []string{"go test ./m/a/... ./m/b/... ./m/c/... ./m/d/... ./m/e/... ./m/f/... ./m/g/... ./m/h/... ./m/i/..."}},
	}.check(t)
}

func TestTestsGetTheBuildThatTheyNeed(t *testing.T) {
	const both = `"build": "tsc", "test": "jest"`
	after := []string{"npm run build", "npm run test after npm-build"}
	proposals{
		"a sentence":            {files{"package.json": scripts(both), "AGENTS.md": "Always build before running tests."}, after},
		"a chain":               {files{"package.json": scripts(both), "CONTRIBUTING.md": "`npm run build && npm run test`"}, after},
		"a sentence against it": {files{"package.json": scripts(both), "AGENTS.md": "Tests do not need a build."}, []string{"npm run test"}},
		"other tests":           {files{"package.json": scripts(both), "AGENTS.md": "E2E tests require a build."}, []string{"npm run test"}},
		"a script that builds":  {files{"package.json": scripts(both + `, "pretest": "npm run build"`), "AGENTS.md": "Tests need a build."}, []string{"npm run test"}},
		"packages that import each other's builds": {
			files{
				"package.json": scripts(both), "pnpm-workspace.yaml": "", workflow: runs("pnpm build", "pnpm test"),
				"a/package.json": `{"name": "a", "main": "dist/a.js"}`, "b/package.json": `{"dependencies": {"a": "workspace:*"}}`,
			},
			[]string{"pnpm run build", "pnpm run test after pnpm-build"},
		},
		"an alias for other tests": {
			files{
				"package.json": scripts(both), "pnpm-workspace.yaml": "", workflow: runs("pnpm build", "pnpm test"), "b/vitest.e2e.config.ts": "alias",
				"a/package.json": `{"name": "a", "main": "dist/a.js"}`, "b/package.json": `{"devDependencies": {"a": "workspace:*"}}`,
			},
			[]string{"pnpm run build", "pnpm run test after pnpm-build"},
		},
		"one package that builds itself": {
			files{
				"package.json":   `{"workspaces": ["a"], "scripts": {"build": "tsc -b", "test": "npm run test --ws"}}`,
				"a/package.json": scripts(`"test": "tsc && jest"`), "AGENTS.md": "Tests need a build.",
			},
			after,
		},
		"a job that only happens to build": {files{"package.json": scripts(both), workflow: runs("npm run build", "npm test")}, []string{"npm run test"}},
		"a build that rewrites":            {files{"package.json": scripts(`"build": "prettier -w . && tsc", "test": "jest"`), "AGENTS.md": "Tests need a build."}, []string{"npm run test"}},
	}.check(t)
}

func TestWhatARunnerIsNotAskedForDoesNotCount(t *testing.T) {
	const branches = "test:\nifdef UPDATE\n\tgo test ./... -update\nelse\n\tgo test ./...\nendif\n"
	proposals{
		"a variable that is not set": {files{"Makefile": branches}, []string{"make test"}},
		"one that is":                {files{"Makefile": "UPDATE ?= 1\n" + branches}, nil},
		"the other branch":           {files{"Makefile": "test:\nifeq ($(FIX),1)\n\ttrue\nelse\n\tblack .\nendif\n\tpytest\n"}, nil},
		"a parameter's default":      {files{"justfile": "test *flags='--snapshot-update':\n  pytest {{ flags }}\n"}, nil},
		"a shell's variable":         {files{"Makefile": "test:\n\tsh all.sh\n", "all.sh": "if [ -n \"$WATCH\" ]; then\n  jest --watch\nelse\n  jest\nfi\n"}, []string{"make test"}},
		"one that the caller sets":   {files{"Makefile": "test:\n\tWATCH=1 sh all.sh\n", "all.sh": "if [ -n \"$WATCH\" ]; then\n  jest --watch\nelse\n  jest\nfi\n"}, []string{"npx --no-install jest"}},
		"a variable of just":         {files{"justfile": "neat := 'black .'\ntest:\n  {{neat}}\n  pytest\n"}, nil},
	}.check(t)
}

func TestLessUsualPlaces(t *testing.T) {
	proposals{
		"a command with no backticks": {files{"Cargo.toml": "[package]", "AGENTS.md": "- **Test:** cargo test --all-features\r\n"}, []string{"cargo test --all-features"}},
		"settings that are gone":      {files{"Makefile": "test:\n\tphpunit -c phpunit.xml\n", "composer.json": scripts(`"test:unit": "phpunit -c tests/unit.xml"`), "tests/unit.xml": ""}, []string{"composer run test:unit"}},
		"a script that a guide names": {files{"Makefile": "test: go-test\n\tgofmt -w .\ngo-test:\n\tgo test -race ./...\n", "CONTRIBUTING.md": "`make go-test`"}, []string{"make go-test"}},
		"the features of CI":          {files{"Cargo.toml": "[package]", "CONTRIBUTING.md": "`cargo test`", workflow: runs("cargo test --all-features")}, []string{"cargo test --all-features"}},
		"those of one job only":       {files{"Cargo.toml": "[package]", "AGENTS.md": "`cargo test`", workflow: runs("cargo test --all-features", "cargo test")}, []string{"cargo test"}},
		"half of a package":           {files{"package.json": "{}", "android/build.gradle": "plugins {}", "android/src/test/A.kt": ""}, nil},
		"PHPUnit's settings":          {files{"composer.json": "{}", "tests/phpunit.xml": ""}, []string{"php vendor/bin/phpunit -c tests/phpunit.xml"}},
	}.check(t)
}

func TestARunnerOfTheProjectsOwn(t *testing.T) {
	proposals{
		"a gem's program":  {files{"Gemfile": "source", "exe/try": "#!/usr/bin/env ruby", "CLAUDE.md": "**Running tests:**\n- `bundle exec try`"}, []string{"bundle exec try"}},
		"by its name":      {files{"setup.py": "x", "tests/__init__.py": "", "runtests.py": "x", "AGENTS.md": "`python runtests.py`"}, []string{"python runtests.py"}},
		"by its argument":  {files{"x.py": "x", "AGENTS.md": "`./x.py build`, then `./x.py test`"}, []string{"./x.py test"}},
		"one that is gone": {files{"AGENTS.md": "`./x.py test`"}, nil},
		"a linter":         {files{"types.sh": "phpstan analyse $1", "AGENTS.md": "`./types.sh test`"}, nil},
		"one that writes":  {files{"x.py": "open('a.txt', 'w')", "a.txt": "", "AGENTS.md": "`./x.py test`"}, nil},
	}.check(t)
}

func TestALinterKeepsTheProjectsPaths(t *testing.T) {
	const settings = "[project]\n[tool.ruff]\n[tool.mypy]\n"
	proposals{
		"from a script that also fixes": {
			files{"pyproject.toml": settings, "src/a.py": "", "Makefile": "lint:\n\truff check --fix src\n\tmypy -p shop\n"},
			[]string{"ruff check --no-fix src", "mypy -p shop"},
		},
		"from CI":     {files{"pyproject.toml": settings, workflow: runs("mypy --strict .")}, []string{"ruff check --no-fix .", "mypy --strict ."}},
		"in settings": {files{"pyproject.toml": settings + "files = ['src']\n"}, []string{"ruff check --no-fix .", "mypy"}},
	}.check(t)
}

func TestTestsThatNeedMoreThanTheCode(t *testing.T) {
	const pytest = "[project]\n[tool.pytest]\n"
	proposals{
		"a folder that needs a key": {
			files{
				"pyproject.toml": pytest, "shop/__init__.py": "", "shop/a_test.py": "", "tests/test_a.py": "",
				"AGENTS.md": "```sh\n# Smoke tests (requires SHOP_KEY)\npytest tests/\n# Unit tests\npytest shop/\n```",
			},
			[]string{"pytest shop/"},
		},
		"a target that CI runs in a container": {
			files{"Makefile": "test:\n\tpytest --ignore=integration\ntest-all:\n\tpytest\n", workflow: runs("docker exec web make test-all")},
			[]string{"make test"},
		},
		"a project with its own environment": {
			files{"pyproject.toml": pytest, "test_a.py": "", "api/pyproject.toml": pytest, "api/poetry.lock": "", "api/tests/test_a.py": ""},
			[]string{"pytest --ignore=api", "poetry run pytest in api for api/**"},
		},
		"a Puppet module": {
			files{"Gemfile": "source", "Rakefile": "", ".rspec": "", "spec/spec_helper_acceptance.rb": ""},
			[]string{"bundle exec rake spec"},
		},
	}.check(t)
}

func TestACommandWithNothingToRun(t *testing.T) {
	proposals{
		"a module whose tests all need a tag": {
			files{"go.mod": module, "simd/go.mod": module, "simd/a_test.go": "//go:build goexperiment.simd && amd64\n"},
			[]string{"go test ./...", "go vet ./..."},
		},
		"a template":                {files{"starter/package.json": scripts(`"test": "jest", "lint": "eslint"`), "starter/{{name}}.j2": ""}, nil},
		"a module with no tests":    {files{"bom/pom.xml": "<project/>", "AGENTS.md": "`cd bom && mvn test`"}, nil},
		"a script that only fails":  {files{"package.json": scripts(`"test": "echo none yet && exit 1"`)}, nil},
		"an app that tests examine": {files{"integrationtest/app/package.json": scripts(`"test": "jest"`)}, nil},
	}.check(t)
}

func TestAPackageOfTestsIsForTheCodeAroundIt(t *testing.T) {
	proposals{
		"at the root": {files{"tests/package.json": scripts(`"test": "jest"`), "AGENTS.md": "`cd tests && npm test`"}, []string{"npm test in tests"}},
	}.check(t)
}

func TestANamedCommandIsMadeToRun(t *testing.T) {
	proposals{
		"npm without run": {files{"package.json": scripts(`"test:unit": "jest"`), "AGENTS.md": "`npm test:unit`"}, []string{"npm run test:unit"}},
		"one of several solutions": {
			files{"A.sln": "A.Tests", "A.Dev.sln": "A.Tests", "AGENTS.md": "`dotnet test -c Release`"},
			[]string{"dotnet test A.sln -c Release"},
		},
		"a folder named after it": {
			files{"package.json": "{}", "api/package.json": "{}", "AGENTS.md": "Run `bun test` from `api/`."},
			[]string{"bun test in api for api/**"},
		},
		"an extra that has pytest": {
			files{"pyproject.toml": "[project.optional-dependencies]\ndev = ['pytest']", "uv.lock": "", "AGENTS.md": "`uv run pytest`"},
			[]string{"uv run --frozen --extra dev pytest"},
		},
		"pytest as a module": {
			files{"pyproject.toml": "[project]", "uv.lock": "", "AGENTS.md": "`python -m pytest`"},
			[]string{"uv run --frozen python -m pytest"},
		},
		"what a build leaves out": {
			files{"build.gradle": "plugins {}", "AGENTS.md": "`gradle build -x integration:test`"},
			[]string{"gradle test -x integration:test"},
		},
		"a flag that Composer passes on": {
			files{"composer.json": scripts(`"test": ["phpunit", "@cs --dry-run"], "cs": "php-cs-fixer fix"`)},
			[]string{"composer run test"},
		},
	}.check(t)
}

func TestTheCaveatsOfACheck(t *testing.T) {
	for _, test := range []struct {
		files files
		want  string
	}{
		{files{"package.json": scripts(`"test": "jest"`), "AGENTS.md": "NEVER run `npm test`."}, "runs what AGENTS.md tells agents not to run"},
		{files{"Makefile": "test: generate\n\tgo test ./...\ngenerate:\n\tgo generate\n"}, "skips `make generate`, which may rewrite files, so run that first if the tests need its output"},
		{files{"package.json": scripts(`"test": "jest"`), "AGENTS.md": "Never run `npm test -- -u`."}, ""},
		{files{"package.json": scripts(`"test:unit": "jest", "test:kit": "playwright test"`)}, "runs only the unit tests, and the project has others"},
		{files{"package.json": scripts(`"test:unit": "jest", "test:watch": "jest --watch"`)}, ""},
		{files{"go.mod": module, "AGENTS.md": "`go test -short ./...`", "justfile": "e2e:\n  go test ./e2e\n"}, "runs only the unit tests, and the project has others"},
	} {
		found := discover.Checks(project(t, test.files))
		if got := found.Caveats[found.Items[0].ID]; got != test.want {
			t.Errorf("%q: got %q, want %q", test.files, got, test.want)
		}
	}
}
