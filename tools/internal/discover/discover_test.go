package discover_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/tools/internal/discover"
)

type files = map[string]string

// proposals has the files of projects, and what each should be given: environment, command, folder and scope.
type proposals map[string]struct {
	files files
	want  []string
}

const module = "module example.com/shop\n"

func scripts(list string) string { return `{"scripts": {` + list + `}}` }

func TestProposals(t *testing.T) {
	pom := func(body string) string {
		return `<?xml version="1.0" encoding="ISO-8859-1"?><project>` + body + "</project>"
	}
	plugin := func(name, goal string) string {
		return "<build><plugins><plugin><artifactId>" + name + "</artifactId><executions><execution><goals><goal>" + goal + "</goal></goals></execution></executions></plugin></plugins></build>"
	}
	proposals{
		"go, with no fact": {files{"go.mod": "\ufeff// Shop.\r\nmodule shop\r\n\r\ngo 1.24\r\n"}, []string{"go test ./...", "go vet ./..."}},
		"several go modules": {
			files{"go.mod": module, "api/go.mod": module, "api/a_test.go": "", "gen/go.mod": module, "tools/go.mod": module, "tools/a_test.go": ""},
			[]string{"go test ./...", "go test ./... in api for api/**", "go vet ./..."},
		},
		"a target that visits every module": {
			files{"go.mod": module, "api/go.mod": module, "api/a_test.go": "", "Makefile": "GO ?= go\ntest:\n\tfor m in $(MODS); do cd $$m && $(GO) test ./...; done\nlint:\n\tgo vet ./...\n"},
			[]string{"make test", "make lint"},
		},
		"instructions come first, with their flags": {
			files{"build.gradle": "plugins {}", "gradlew": "", "scripts-ts/package.json": scripts(`"test": "jest"`),
				"CLAUDE.md": "```sh\n./gradlew test --tests Foo\n./gradlew :core:test\nTZ=UTC ./gradlew test -x :slow:test  # all\n```\n"},
			[]string{"TZ=UTC ./gradlew test -x :slow:test"},
		},
		"a named script that is gone or forbidden": {
			files{"package.json": scripts(`"test": "jest"`), "AGENTS.md": "Run `npm run test:all`. Never run `npx jest`."},
			[]string{"npm run test"},
		},
		"a command in an example of Markdown": {
			files{"go.mod": module, "AGENTS.md": "Write blocks so:\n````\n```sh\ngo test -short ./...\n```\n````\n"},
			[]string{"go test ./...", "go vet ./..."},
		},
		"deno's task has the permissions": {
			files{"deno.json": `{"tasks": {"test": "deno test -A"}}`, "AGENTS.md": "Run `deno test`."},
			[]string{"deno task test"},
		},
		"a fix that a flag must ask for": {
			files{"mise.toml": "[tasks.test]\nusage = 'flag \"--fix\"'\nrun = '''\nif [ \"$usage_fix\" = true ]; then\n  cargo fmt\nfi\ncargo test\n'''\n"},
			[]string{"mise run test"},
		},
		"a fix that an argument must ask for": {
			files{"Makefile": "test:\n\tsh all.sh\n", "all.sh": "if [ \"$1\" = --fix ]; then\n  cargo fmt\nfi\ncargo test\n"},
			[]string{"make test"},
		},
		"apps that the tests run against": {
			files{"Cargo.toml": "[package]", "acceptance_specs/shop/package.json": scripts(`"test": "jest"`)},
			[]string{"cargo test"},
		},
		"a root script that picks its packages": {
			files{
				"package.json": scripts(`"test": "turbo run test --filter=a"`), "pnpm-workspace.yaml": "",
				"libs/a/package.json": `{"name": "a", "scripts": {"test": "jest"}}`,
			},
			[]string{"pnpm run test for libs/a/**"},
		},
		"a script that is named after a fixer, and only looks": {
			files{"composer.json": scripts(`"test": ["@rector", "phpunit"], "rector": "rector process --dry-run"`)},
			[]string{"composer run test"},
		},
		"the tests' own instructions, without a personal wrapper": {
			files{"Cargo.toml": "[package]", "tests/CLAUDE.md": "Run `rtk cargo test --all-features`."},
			[]string{"cargo test --all-features"},
		},
		"a folder that only a dropped script enters": {
			files{"go.mod": module, "template/go.mod": module, "template/a_test.go": "", "Makefile": "test:\n\tgo fmt ./...\n\tgo test ./...\n\tcd template && go test ./...\n"},
			[]string{"go test ./...", "go test ./... in template for template/**", "go vet ./..."},
		},
		"a package that is added to a scratch project": {
			files{"Makefile": "test:\n\tnpm install\n\tnpm install -g jest\n\tjest\n\tcd $$TMP && npm install shop\n"},
			[]string{"make test"},
		},
		"a solution whose tests are beside its folder": {
			files{"src/Shop.sln": `Project("{1}") = "Shop.Tests", "..\checks\Shop.Tests.csproj"`},
			[]string{"dotnet test Shop.sln in src"},
		},
		"the twin of a script that watches": {
			files{"package.json": scripts(`"test": "vitest", "test:run": "tsc -b && vitest run"`), "AGENTS.md": "```\nnpm test  # watch mode\nnpm run test:run\n```"},
			[]string{"npm run test:run"},
		},
		"checks that depend on every task of a detekt that corrects": {
			files{
				"build.gradle.kts":    "detekt { autoCorrect = true }\ntasks.check { dependsOn(tasks.withType<Detekt>()) }",
				"src/commonMain/A.kt": "", "AGENTS.md": "Run `gradle check`.",
			},
			[]string{"gradle allTests"},
		},
		"the root's script before a package's": {
			files{
				"package.json": scripts(`"test:run": "pnpm -r test"`), "pnpm-workspace.yaml": "", "a/package.json": scripts(`"test": "jest"`),
				"AGENTS.md": "`pnpm -C a test` or `pnpm test:run`",
			},
			[]string{"pnpm test:run"},
		},
		"a task of pixi, in an environment that has it": {
			files{"pixi.toml": "[feature.t.tasks]\ntest = 'pytest'\n[environments]\na = ['docs']\nb = { features = ['t'] }\n", "pixi.lock": "v"},
			[]string{"PIXI_FROZEN=true pixi run -e b test"},
		},
		"the environment of pixi that is asked for": {
			files{"pyproject.toml": "[tool.pixi.tasks]\ntest = { cmd = 'pytest' }\n", "AGENTS.md": "Run `pixi run -e dev test`."},
			[]string{"pixi run -e dev test"},
		},
		"all of cargo's targets by name": {
			files{"Cargo.toml": "[workspace]", "AGENTS.md": "`cargo test --lib` or `cargo test --workspace --lib --bins --tests`"},
			[]string{"cargo test --workspace --lib --bins --tests"},
		},
		"maven's install, as verify with its profile": {
			files{"pom.xml": pom(""), "AGENTS.md": "```\nmvn install -Pquick\nmvn clean install -Plocal\n```"},
			[]string{"mvn clean verify -Plocal"},
		},
		"a build script's target": {
			files{"Shop.sln": "Shop.Tests", "build.sh": "dotnet run --project build -- $@", "AGENTS.md": "Run `./build.cmd Test`."},
			[]string{"./build.sh Test"},
		},
		"django's script, which is on no PATH": {
			files{"manage.py": "import django", "shop/tests.py": "", "AGENTS.md": "As with `manage.py test`."},
			[]string{"python manage.py test"},
		},
		"a formatter of an included build": {
			files{"settings.gradle": "pluginManagement {\n  includeBuild('plugin')\n}", "plugin/build.gradle": "build.dependsOn(spotlessApply)"},
			[]string{"gradle test"},
		},
		"a workspace that each developer makes": {
			files{"go.mod": module, "api/go.mod": module, "api/a_test.go": "", "AGENTS.md": "Run `go test work`."},
			[]string{"go test work", "go test ./... in api for api/**", "go vet ./..."},
		},
		"a script of any name that is said to run the tests": {
			files{"Cargo.toml": "[package]", "justfile": "tc:\n  cargo test --all-features\nb:\n  cargo build\n", "AGENTS.md": "- Run tests: `just b`\n- Run tests: `just tc`"},
			[]string{"just tc"},
		},
		"end-to-end tests that the dropped target leaves out": {
			files{
				"go.mod": module, "api/v1/a_test.go": "", "test/e2e/a_test.go": "", "config/a.yaml": "",
				"Makefile": "test:\n\tgo fmt ./...\n\tgo test $$(go list ./... | grep -v /e2e)\n",
			},
			[]string{"go test ./api/...", "go vet ./..."},
		},
		"an operator's end-to-end tests": {
			files{"go.mod": module + "require sigs.k8s.io/controller-runtime v0.20.0\n", "main.go": "", "tests/e2e/a_test.go": "", "tests/api/a_test.go": ""},
			[]string{"go test . ./tests/api/...", "go vet ./..."},
		},
		"a script that a comment says runs all tests": {
			files{"Cargo.toml": "[package]", "Makefile": "suite:\n\tcargo test --all-features\n", "AGENTS.md": "```\nmake suite  # Run all tests\n```"},
			[]string{"make suite"},
		},
		"a build that unpacks a module's jar": {files{"pom.xml": pom(plugin("maven-dependency-plugin", "unpack"))}, []string{"mvn verify"}},
		"a build that runs a formatting script": {
			files{
				"Shop.sln": `Shop.Tests "src\website\web.csproj"`, "src/website/web.csproj": `<Exec Command="npm run build" />`,
				"src/website/package.json": scripts(`"build": "prettier --write . && tsc"`),
			},
			nil,
		},
		"a solution filter": {
			files{"All.sln": "Shop.Tests", "Core.slnf": "{}", "AGENTS.md": "`dotnet test Gone.slnf` or `dotnet test Core.slnf`"},
			[]string{"dotnet test Core.slnf"},
		},
		"the script for all tests": {
			files{"package.json": scripts(`"test:all": "pnpm -r test"`), "pnpm-workspace.yaml": "", "packages/a/package.json": scripts(`"test": "vitest run"`)},
			[]string{"pnpm run test:all"},
		},
		"a workspace with no script": {
			files{"package.json": `{"workspaces": ["libs/*"]}`, "libs/a/package.json": scripts(`"test": "vitest"`)},
			[]string{"CI=true npm run test --workspaces --if-present"},
		},
		"a root script for one folder": {
			files{"Makefile": "test:\n\tcd api && pytest\n", "api/pyproject.toml": "[project]", "web/package.json": scripts(`"test": "jest"`), "web/yarn.lock": ""},
			[]string{"make test for api/**", "yarn run test in web for web/**"},
		},
		"scripts that call one that rewrites or watches": {
			files{
				"package.json":  scripts(`"test": "run-s t:*", "t:a": "jest --watch", "check": "npm run tidy", "tidy": "prettier -w .", "prelint": "sh fix.sh", "lint": "eslint .", "typecheck": "tsc"`),
				"fix.sh":        "eslint --fix .",
				"composer.json": scripts(`"check": ["@composer lint"], "lint": ["@php vendor/bin/pint"]`),
			},
			[]string{"npx --no-install jest", "npm run typecheck"},
		},
		"a target that formats first": {
			files{"go.mod": module, "Makefile": "include more.mk\ntest: fmt\n\tgo test ./...\n", "more.mk": "fmt:\n\t@go fmt ./...\n"},
			[]string{"make -o fmt test", "go vet ./..."},
		},
		"node's own runner, and a fixer that shows its diff": {
			files{"package.json": scripts(`"lint": "node --run a", "a": "biome check --write"`), "composer.json": scripts(`"check": "php-cs-fixer fix --diff"`)}, nil,
		},
		"a tool that must not be called": {files{"Cargo.toml": "[package]", "AGENTS.md": "Do not run `cargo test` directly."}, nil},
		"an included build":              {files{"settings.gradle": "includeBuild 'core'\nincludeBuild 'logic'\n", "core/src/test/A.kt": ""}, []string{"gradle test :core:test"}},
		"just":                           {files{"justfile": "test *args: build\n  cargo test {{args}}\nlint: fmt\nfmt:\n  cargo fmt\n", "Cargo.toml": "[package]"}, []string{"just test"}},
		"task":                           {files{"Taskfile.yml": "tasks:\n  test:\n    cmds: [bats .]\n  lint:\n    deps: [{task: f}]\n  f: black .\n"}, []string{"task test"}},
		"mise":                           {files{"mise.toml": "[tasks.test]\ndepends = ['test:*']\n[tasks.'test:rs']\nrun = 'cargo test'\n", "Cargo.toml": "[package]"}, []string{"mise run test"}},
		"tox":                            {files{"tox.ini": "[tox]\nenvlist = py,fmt\n[testenv]\ncommands = pytest\n[testenv:fmt]\ncommands =\n  black .\n", "AGENTS.md": "```\ntox\n```"}, []string{"tox -e py"}},
		"rust":                           {files{"Cargo.toml": "[workspace]\n", "crates/a/Cargo.toml": "[package]", "AGENTS.md": "We use `cargo nextest`."}, []string{"cargo test --workspace"}},
		"maven that formats as it builds": {
			files{"pom.xml": pom(plugin("spotless-maven-plugin", "apply")), "mvnw": "", "Makefile": "test:\n\t./mvnw test\n"},
			[]string{"./mvnw test -Dspotless.apply.skip=true"},
		},
		"maven with a formatter that cannot be turned off": {files{"pom.xml": "<project/>", "a/pom.xml": pom(plugin("neat-maven-plugin", "format"))}, nil},
		"maven that formats in profiles": {
			files{"pom.xml": pom("<profiles><profile>" + plugin("fmt-maven-plugin", "format") + "</profile><profile><activation/>" + plugin("sortpom-maven-plugin", "sort") + "</profile></profiles>")},
			[]string{"mvn test -Dsort.skip=true"},
		},
		"maven with integration tests": {files{"pom.xml": pom(plugin("maven-failsafe-plugin", "verify"))}, []string{"mvn verify"}},
		"gradle that formats as it builds": {
			files{"build.gradle": "// jar.dependsOn ktlintFormat", "buildSrc/src/main/groovy/shop.gradle": "compileJava.dependsOn 'spotlessApply'"},
			[]string{"gradle test -x spotlessApply"},
		},
		"dotnet that formats as it builds": {
			files{"Shop.sln": "Shop.Tests", "src/Shop/Shop.csproj": `<PackageReference Include="CSharpier.MsBuild" />`, "global.json": `{"test": {"runner": "Microsoft.Testing.Platform"}}`},
			[]string{"dotnet test --solution Shop.sln -p:CSharpier_Bypass=true"},
		},
		"uv in a script, and a linter that is set to fix": {
			files{"pyproject.toml": "[tool.ruff]\nfix = true\n", "uv.lock": `name = "ruff"`, "Makefile": "test:\n\tuv run pytest\nlint:\n\tuv run ruff check\n"},
			[]string{"UV_FROZEN=1 make test", "uv run --frozen ruff check --no-fix ."},
		},
		"a lint script with a step that is not known": {
			files{"package.json": scripts(`"lint": "eslint . && node tidy.js", "check": "vue-cli-service lint", "typecheck": "run-s tc:*", "tc:a": "tsc --noEmit"`)},
			[]string{"npm run typecheck"},
		},
		"a test script that formats first": {
			files{"package.json": scripts(`"pretest": "prettier --write .", "test": "TZ=UTC mocha spec"`), "pnpm-lock.yaml": ""},
			[]string{"TZ=UTC pnpm exec mocha spec"},
		},
		"a test script that records snapshots": {files{"justfile": "test:\n  INSTA_UPDATE=always cargo test\n", "Cargo.toml": "[package]"}, []string{"cargo test"}},
		"a test script that updates the lock file": {
			files{"Makefile": "test:\n\tcomposer update\n\tvendor/bin/phpunit\n", "composer.json": "{}", "composer.lock": "{}", "phpunit.xml": ""},
			[]string{"php vendor/bin/phpunit"},
		},
		"a test task that generates, and a tool that must not be called": {
			files{"go.mod": module, "AGENTS.md": "Never run `go test` directly.",
				"Taskfile.yml": "tasks:\n  test: [go generate ./..., go test ./...]\n  test-race: go test -race ./...\n"},
			[]string{"task test-race", "go vet ./..."},
		},
		"a go workspace": {
			files{"go.mod": module, "api/go.mod": module, "api/a_test.go": "", "go.work": "use (. ./api)", "Makefile": "test:\n\tgo test work\n"},
			[]string{"make test", "go vet ./..."},
		},
		"rake's default for two suites": {
			files{"Gemfile": "gemspec", ".rspec": "", "Rakefile": "RSpec::Core::RakeTask.new\nnamespace :old do\n  Rake::TestTask.new(:units)\nend\n" +
				"task :everything do\n  Rake::Task['old:units'].invoke\nend\ntask default: %i[spec everything]\n"},
			[]string{"bundle exec rake"},
		},
		"rake's default that corrects": {
			files{"Gemfile": "gemspec", "CLAUDE.md": "Run `bundle exec rake`.",
				"Rakefile": "Minitest::TestTask.create\nRuboCop::RakeTask.new do |t|\n  t.options = ['-A']\nend\ntask :default => [:test, :rubocop]\n"},
			[]string{"bundle exec rake test"},
		},
		"deno's tasks": {
			files{"deno.jsonc": "// Tasks.\n" + `{"tasks": {"test": "deno test -A", "lint": {"command": "deno lint", "dependencies": ["tidy"]}, "tidy": "deno fmt"}}`},
			[]string{"deno task test"},
		},
		"deno": {files{"deno.json": "{}", "src/cart_test.ts": ""}, []string{"deno test"}},
		"pdm":  {files{"pyproject.toml": "[tool.pdm.scripts]\ntest = 'pytest'\nlint = {composite = ['black .']}\n"}, []string{"pdm run test"}},
		"tests that need a service": {
			files{"Cargo.toml": "[package]", "AGENTS.md": "```\ncargo test --features db # needs Postgres\n# In memory only\ncargo test --locked\n```"},
			[]string{"cargo test --locked"},
		},
		"one linter under two names": {files{"package.json": scripts(`"lint": "eslint .", "check": "npm run lint"`)}, []string{"npm run lint"}},
		"options that record snapshots": {
			files{"package.json": scripts(`"test": "jest"`), "AGENTS.md": "`npm test -- -u`, `CASSETTES=record npm test`, `npm test -- --coverage` or `npm test`"},
			[]string{"npm test"},
		},
		"options whose words say that they write": {
			files{"go.mod": module, "AGENTS.md": "Regenerate the outputs: `go test ./... -gold`.\n`go test ./... -update-files`\n`RECORD=0 go test ./...`"},
			[]string{"RECORD=0 go test ./...", "go vet ./..."},
		},
		"angular, which watches": {files{"package.json": scripts(`"test": "ng test"`)}, []string{"npx --no-install ng test --watch=false"}},
		"a folder that has a tool's name, and Composer's own place for programs": {
			files{"composer.json": `{"config": {"bin-dir": "tools/"}}`, "phpunit.xml": "", "tests/phpunit/ATest.php": "<?php", "AGENTS.md": "Tests are in `tests/phpunit/`."},
			[]string{"php tools/phpunit"},
		},
		"hatch": {
			files{"pyproject.toml": "[tool.hatch.envs.test.scripts]\ntest = 'pytest'\n[tool.hatch.envs.default.scripts]\nlint = ['neat']\nneat = 'black .'\n"},
			[]string{"hatch run test:test"},
		},
		"pytest in an extra": {files{"pyproject.toml": "[project.optional-dependencies]\ntest = ['pytest>=8']\n", "uv.lock": ""}, []string{"uv run --frozen --extra test pytest"}},
		"mise's tasks as files": {
			files{"go.mod": module, "mise-tasks/test/_default": "#MISE depends=['prepare']\ngo test ./...", "mise-tasks/prepare": "go mod tidy", "mise-tasks/test/ci": "go test ./..."},
			[]string{"mise run test:ci", "go vet ./..."},
		},
		"a formatter that is known only by its script's name": {
			files{"go.mod": module, "Taskfile.yml": "includes: {go: go.yml}\ntasks:\n  test:\n    deps: ['go:fmt']\n    cmd: go test ./...\n"},
			[]string{"go test ./...", "go vet ./..."},
		},
		"scripts that pnpm picks by a pattern": {
			files{"package.json": scripts(`"test": "pnpm run '/^t:/'", "t:a": "vitest run", "t:b": "eslint --fix"`), "pnpm-lock.yaml": ""},
			[]string{"pnpm exec vitest run"},
		},
		"a program that a package manager runs": {files{"package.json": "{}", "AGENTS.md": "`yarn vitest run`"}, []string{"yarn vitest run"}},
		"nx":                                    {files{"package.json": "{}", "nx.json": `{"plugins": ["@nx/jest"]}`}, []string{"npx --no-install nx run-many --targets=test"}},
		"nx for one project, and turbo off the PATH": {
			files{"package.json": `{"workspaces": ["a"]}`, "a/package.json": scripts(`"test": "jest", "test:all": "jest"`), "AGENTS.md": "`nx test:all` or `turbo run test`"},
			[]string{"npx --no-install turbo run test"},
		},
		"nx with a target that rewrites": {
			files{"package.json": scripts(`"lint": "nx run-many --targets=tsc,style"`), "a/package.json": scripts(`"tsc": "tsc", "style": "eslint --fix"`)}, nil,
		},
		"android":                   {files{"build.gradle": "plugins {}", "AGENTS.md": "`gradle testFreeDebugUnitTest`"}, []string{"gradle testFreeDebugUnitTest"}},
		"tests without their build": {files{"Shop.sln": "Shop.Tests", "AGENTS.md": "`dotnet test --no-build -c Release`"}, []string{"dotnet test -c Release"}},
		"a recipe with an argument that rewrites": {
			files{"justfile": "test:\n  just _run all\n_run what:\n  cargo fmt && cargo test\nlint what:\n  cargo clippy\n", "Cargo.toml": "[package]", "fuzz/Cargo.toml": "[package]"},
			[]string{"cargo test"},
		},
		"a flag after a substitution": {
			files{"go.mod": module, "Makefile": "test:\n\tgofmt $$(git ls-files) -w\n\tgo test ./...\n"},
			[]string{"go test ./...", "go vet ./..."},
		},
		"a target that installs packages": {
			files{"Makefile": "test:\n\tnpm install && npm test\n", "package.json": scripts(`"test": "jest"`), "package-lock.json": "{}"},
			[]string{"npm_config_save=false make test"},
		},
		"builds in folders, one with no tests": {
			files{"android/build.gradle": "plugins {}", "api/pom.xml": "<project/>", "api/src/test/A.java": ""},
			[]string{"mvn test in api for api/**"},
		},
		"maven with a goal that a property names, and a profile that is asked for": {
			files{"pom.xml": pom(plugin("impsort-maven-plugin", "${imports}") + "<profiles><profile><id>dev</id>" + plugin("fmt-maven-plugin", "format") + "</profile></profiles>"), "AGENTS.md": "`mvn test -Pdev`"},
			[]string{"mvn test -Pdev -Dfmt.skip=true -Dimpsort.skip=true"},
		},
		"dotnet with a target that formats": {files{"Shop.sln": "Shop.Tests", "Directory.Build.targets": `<Exec Command="dotnet format" />`}, nil},
		"dots that stand for arguments": {
			files{"pyproject.toml": "[tool.pytest]", "AGENTS.md": "Try `python -m pytest ...`, then `pytest --maxfail 2`."},
			[]string{"pytest --maxfail 2"},
		},
		"all tests, of which some need a browser": {
			files{"package.json": scripts(`"test": "jest", "test:all": "npm test && playwright test"`)},
			[]string{"npm run test"},
		},
		"a formatter that is only installed": {files{"Makefile": "test:\n\trustup component add rustfmt\n\tcargo test\n", "Cargo.toml": "[package]"}, []string{"make test"}},
		"a guide for people":                 {files{"Cargo.toml": "[package]", "Contributing.md": "Run `cargo test --all-features`."}, []string{"cargo test --all-features"}},
		"a rule file":                        {files{"Cargo.toml": "[package]", ".cursor/rules/a.mdc": "Run `cargo nextest run`."}, []string{"cargo nextest run"}},
		"maven":                              {files{"pom.xml": "<project/>", "mvnw": "", "core/pom.xml": "<project/>"}, []string{"./mvnw test"}},
		"kotlin":                             {files{"settings.gradle.kts": "include(\"a\")", "a/src/commonMain/A.kt": ""}, []string{"gradle check"}},
		"two gems":                           {files{"Gemfile": "source 'x'", ".rspec": "", "b/Gemfile": "gemspec", "b/.rspec": ""}, []string{"bundle exec rspec", "bundle exec rspec in b for b/**"}},
		"php and its assets": {
			files{"composer.json": "{}", "phpunit.xml": "", "artisan": "", "package.json": scripts(`"test": "vitest run"`)},
			[]string{"npm run test", "php artisan test"},
		},
		"python": {
			files{"pyproject.toml": "[dependency-groups]\ndev = ['ruff', 'mypy>=1']\n[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]\nstrict = true\n", "uv.lock": "", "AGENTS.md": "`uv run pytest tests/unit`"},
			[]string{"uv run --frozen pytest", "uv run --frozen ruff check --no-fix .", "uv run --frozen mypy ."},
		},
		"scripts that cannot fail": {
			files{"package.json": scripts(`"test": "echo none yet", "lint": "npm run skip", "skip": "exit 0", "typecheck": "yarn tsc"`), "Makefile": "test:\n\tpytest || true\n"},
			[]string{"npm run typecheck"},
		},
		"a clean-up that may fail": {files{"package.json": scripts(`"test": "rm out || true; jest"`)}, []string{"npm run test"}},
		"a target for two folders, one with an unknown tool": {
			files{"Makefile": "test: a b\na:\n\tcd api && pytest\nb:\n\tcd web && npm test\n", "api/pyproject.toml": "[project]", "web/package.json": scripts(`"test": "uvu"`)},
			[]string{"make test"},
		},
		"bun beside a yarn.lock": {files{"package.json": scripts(`"test": "bun test"`), "bun.lock": "", "yarn.lock": ""}, []string{"bun run test"}},
		"swift":                  {files{"Package.swift": "let package = Package(\n.testTarget())", "CLAUDE.md": "`swift test --filter A` or `swift test --parallel`"}, []string{"swift test --parallel"}},
		"elixir":                 {files{"mix.exs": "defmodule A do", "test/a_test.exs": "", "Makefile": "lint:\n\tmix format\n"}, []string{"mix test"}},
		"npm's placeholder":      {files{"package.json": scripts(`"test": "echo \"Error: no test specified\" && exit 1"`)}, nil},
		"broken files":           {files{"package.json": "{", "Cargo.toml": "[package", "pyproject.toml": "=", "go.mod": "", "Taskfile.yml": "[", "Makefile": "a: \\"}, nil},
		"ignored":                {files{"go.mod": module, ".contextignored": "go.mod\n"}, nil},
	}.check(t)
}

func (all proposals) check(t *testing.T) {
	t.Helper()
	for name, test := range all {
		t.Run(name, func(t *testing.T) {
			s := project(t, test.files)
			var got []string
			for _, item := range discover.Checks(s).Items {
				var settings string
				for name, value := range item.Env {
					settings += name + "=" + value
				}
				got = append(got, plain.Joined(" ", settings, strings.Join(item.Run, " "), plain.Labelled("in ", item.Dir), plain.Labelled("for ", strings.Join(item.Paths, ",")),
					plain.Labelled("after ", strings.Join(item.DependsOn, ","))))
				if _, err := s.Cites.Pin(item.Sources[0]); err != nil {
					t.Errorf("%s could not be approved: %v", item.ID, err)
				}
				if _, err := record.EncodeItem(item, nil); err != nil {
					t.Errorf("%s could not be saved: %v", item.ID, err)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

// TestNoScriptThatRewritesIsProposed hides one rewriter in each project. The default may stand in for its script.
func TestNoScriptThatRewritesIsProposed(t *testing.T) {
	projects := []files{
		{"justfile": "import 'more.just'\ntest: first\n  cargo test\n", "more.just": "first:\n  cargo fmt\n"},
		{"justfile": "cargo := 'cross'\ntest:\n  {{cargo}} fmt\n  cargo test\n"},
		{"Taskfile.yml": "includes: {go: ./go.yml}\ntasks:\n  test: [{task: 'go:a'}, go test ./...]\n", "go.yml": "tasks:\n  a: {deps: [b]}\n  b: go mod tidy\n"},
		{"package.json": `{"scripts": {"lint": "wireit"}, "wireit": {"lint": {"command": "eslint --fix"}}}`},
		{
			"package.json": `{"scripts": {"lint": "turbo lint", "style": "prettier -w ."}}`, "turbo.json": `{"tasks": {"lint": {"dependsOn": ["//#style"]}}}`,
			"a/b/package.json": `{"scripts": {"lint": "eslint"}}`,
		},
		{"Makefile": "test:\n\tpytest\n", "pytest.ini": "[pytest]\naddopts = --snapshot-update\n"},
		{"mise.toml": "[tasks.test]\nusage = 'flag \"--fix\" default=#true'\nrun = '''\nif [ $usage_fix = true ]; then\n  cargo fmt\nfi\ncargo test\n'''\n"},
		{"Makefile": "test:\n\tsh all.sh --fix\n", "all.sh": "if [ $1 = --fix ]; then\n  cargo fmt\nfi\ncargo test\n"},
		{"Makefile": "test:\n\tsh all.sh\n", "all.sh": "if [ $1 = --fix ]; then\n  true\nelse\n  cargo fmt\nfi\ncargo test\n"},
		{"Makefile": "test:\n\trake test\n", "Rakefile": "task test: ['a:b:all']\nnamespace :a do\n  task :app do\n    sh 'yalc add shop'\n  end\n  namespace :b do\n    task all: %i[app]\n  end\nend\n"},
		{"Makefile": "test:\n\tnpm install -D jest\n\tjest\n"},
		{"Makefile": "test:\n\t$(MAKE) black\n\tpytest\nblack:\n\tblack .\n"},
		{"Makefile": "test: black\n\t$(MAKE) all\n\tpytest\nall: black\nblack:\n\tblack .\n"},
		{"Makefile": "test: test-api\n\tpytest\ntest-api:\n\tblack .\n\tpytest api\n"},
		{"Makefile": "test:\n\tpytest\n\tpython data/sync.py\n", "data/sync.py": "out = Path(__file__).parent / 'rates.json'\nout.write_text('')", "data/rates.json": ""},
		{"Makefile": "test:\n\tpython sync.py\n\tpytest\n", "sync.py": "with open('rates.json', 'w') as out:", "rates.json": ""},
		{
			"package.json": `{"scripts": {"pretest": "node bin/gen.mjs", "test": "jest"}}`, "src/table.test.ts": "",
			"bin/gen.mjs": "const src = path.join(\n  __dirname, '..', 'src');\nfs.writeFileSync(join(src, `table.test.ts`), text);",
		},
		{"Makefile": "test:\n\tsh all.sh\n", "all.sh": "W=true\ncase $1 in\n--watch) W=true ;;\nesac\nif $W; then\n  jest --watch\nfi\n"},
		{"Makefile": "test:\n\ttsc --noEmit\n\tjest\n", "tsconfig.tsbuildinfo": "{}"},
		{"Makefile": "test:\n\tpixi run test\n", "pixi.toml": "[tasks]\ntidy-up = 'black .'\ntest = { cmd = 'pytest', depends-on = ['tidy-up'] }\n"},
		{"Makefile": "test:\n\tsh bin/all.sh\n", "bin/all.sh": "set -e\n\"$(dirname \"$0\")/neat.sh\"\npytest\n", "bin/neat.sh": "black ."},
		{"Makefile": "test:\n\tsh bin/all.sh\n", "bin/all.sh": "set -e\nbash \"${ROOT}/lib/neat.sh\"\npytest\n", "lib/neat.sh": "black ."},
		{"Makefile": "export UPDATE_EXPECT = 1\ntest:\n\tcargo test\n"},
		{"Makefile": "test:\n\tgraphql-codegen\n\tjest\n", "src/api.generated.test.ts": ""},
		{"Makefile": "test:\n\ttsc\n\tjest\n", "dist/a.test.js": ""},
		{"Makefile": "test:\n\ttsx watch --test\n"},
		{"Makefile": "test:\n\trake\n", "Rakefile": "RuboCop::RakeTask.new { |t| t.options = ['-A'] }\ntask default: :rubocop\n"},
		{"Makefile": "test:\n\ttox\n", "tox.ini": "[tox]\nenvlist =\n  generate-cases\n  py\n"},
		{"package.json": `{"scripts": {"test": "npm run generate && jest", "generate": "langium generate"}}`, "src/generated/ast.test.ts": ""},
		{"package.json": `{"scripts": {"test": "vite build && jest"}}`, "dist/a.test.js": ""},
		{
			"package.json": `{"scripts": {"test": "tsx words.ts && jest"}}`, "src/en.test.ts": "// Generated by words.ts\n",
			"words.ts": "const save = (to, text) => writeFileSync(to, '// Generated by words.ts\\n' + text)",
		},
		{"Makefile": "test:\n\t$(MAKE) $(addprefix test-, $(DIRS))\ntest-%: tidy-%\n\tgo test ./...\ntidy-%:\n\tgo mod tidy\n"},
		{"Makefile": "test: check-api\ncheck-%:\n\tgofmt -w $*\n\tgo test ./...\n"},
		{"Makefile": "test:\n\trake\n", "Rakefile": "YARD::Rake::YardocTask.new\ntask default: :yard\n", "doc/index.html": ""},
		{"Makefile": "test:\n\tnext build\n\tjest\n", "next-env.d.ts": "", "a.test.js": ""},
		{"package.json": scripts(`"test": "hardhat test"`), "typechain-types/index.ts": ""},
		{"Makefile": "test:\n\ttsdown\n\tjest\n", "tsdown.config.ts": "export default { exports: true }", "a.test.js": ""},
		{"package.json": scripts(`"test": "composer test"`), "composer.json": scripts(`"test": ["phpunit", "@cs --diff"], "cs": "php-cs-fixer fix"`)},
		{"Makefile": "test:\n\tnox -r\n", "noxfile.py": "session.run('black')"},
		{"Makefile": "test:\n\tgradle test\n", "app/build.gradle": "classes.dependsOn(\n  'ktlintFormat'\n)"},
	}
	for rewriter := range strings.SplitSeq("$(UNSET) -s -w .|bin/goimports-v0.3 -w .|go run example.com/x/gofumpt@latest -w .|gofmt -w=true .|npx prettier@3 -w .|"+
		"standardrb --fix-unsafely|rubocop --safe-auto-correct|rubocop --auto-gen-config|ruff check --add-noqa|phpstan --generate-baseline=a.neon|"+
		"oxlint --fix-suggestions|php tools/bin/php-cs-fixer.phar -v fix|yapf -i -r .|cargo sort|./gradlew format|napi build|git checkout -- go.sum", "|") {
		projects = append(projects, files{"Makefile": "lint: first\n\tgo vet\ntest:\n\t$(MAKE) first\n\tgo test ./...\nfirst:\n\t" + rewriter + "\n"})
	}
	for _, files := range projects {
		for _, item := range discover.Checks(project(t, files)).Items {
			if slices.Contains([]string{"make", "just", "task", "npm", "mise"}, item.Run[0]) {
				t.Errorf("%q was proposed for %q", item.Run, files)
			}
		}
	}
}

func project(t *testing.T, files map[string]string) *store.Snapshot {
	root := t.TempDir()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	opened, err := store.Open(root, policy.ForStore{})
	if err != nil {
		t.Fatal(err)
	}
	return opened.Snapshot()
}
