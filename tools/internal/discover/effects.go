package discover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas/lazy"
)

// effects recognises, in a command's line, what the command does.
type effects struct {
	watches, rewrites, formats, onlyLooks, lints, watchesOutsideCI, runsOnce, installs, adds, addsElsewhere, updates, declines *regexp.Regexp
	tests                                                                                                                      []testTool
	settings                                                                                                                   []writingSetting
}

// writingSetting is a text in one of some files that makes a tool write.
type writingSetting struct {
	tool  *regexp.Regexp
	files []string
	text  *regexp.Regexp
}

type testTool struct {
	ecosystem string
	pattern   *regexp.Regexp
}

// harmlessFlag matches a task that Gradle is told to leave out, and the flags that only sound like a writer's.
var harmlessFlag = lazy.Regexp(` (-x [a-zA-Z:]+|--fix-dry-run|--no-\S+correct\S*)`)

// knownEffects is compiled on first use, since every hook starts this program.
var knownEffects = sync.OnceValue(func() effects {
	anything := regexp.MustCompile(``)
	return effects{
		watches: anyOf(`--watch(All|-all)?(=true)?`, `--looponfail`, `--review`, `--continuous`, `(vitest|tsc|mocha|ava) (.* )?(-w|--ui)`, `(vitest|tsx) (watch|dev)`, `bacon`, `pytest (.* )?-f`,
			`(cargo|dotnet) watch`, `nodemon`, `watchexec`, `entr`, `ptw`, `pytest-watch(er)?`, `guard`, `cypress open`, `playwright (.* )?--ui`),
		rewrites: anyOf(`--fix=(lax|strict)`, `--(fix(-[a-z-]+)?|write(-[a-z]+)?|apply|apply-unsafe|[a-z-]*correct[a-z-]*|auto-?fix|in-place|bless|accept|force-regen|regen-all)(=true)?`,
			`--(auto-gen-config|(re)?generate-todo|add-noqa|(generate|update|set)-baseline|suppress-(all|rule)|prune-suppressions)\S*`,
			`--?(update|update-?[sS]napshots?|snapshot-update|update-golden|test-update-snapshots)(=(true|all))?`, `--inline-snapshot[= ]\S*(fix|create|update)\S*`,
			`(jest|vitest|ava|bun test|playwright) (.* )?-u`,
			`(gofmt|gofumpt|goimports|golines|shfmt|prettier|buf format|codespell|typos) (.* )?-[a-z]?w(=true)?`, `(autopep8|autoflake|yapf|docformatter) (.* )?-r?ir?`, `gradlew? (.* )?(format|fmt)`, `(rubocop|standardrb) (.* )?-[aAx]`, `(sed|perl|clang-format) (.* )?-p?i\S*`,
			`go (generate|fix|get|mod vendor|work sync)`, `cargo (fix|insta accept|xfmt)`, `(pre-commit|prek|lefthook) run`, `lint-staged`, `(hk|gts|ultracite|npm audit) fix`, `phpcbf`,
			`\S*(spotless\w*:?[aA]pply|ktlintFormat|ktfmtFormat|formatKotlin|apiDump)`, `rake (.* )?\S*:(fix|auto_?correct)\S*`,
			`[fF]ile\.write`, `controller-gen\S*`, `-mod=mod`, `napi build`, `mockgen`, `mockery`, `(buf|sqlc|templ) generate`, `swag (init|fmt)`, `git (add|commit|checkout|stash|restore|reset|clean|apply)`),
		formats: anyOf(`black`, `isort`, `ruff format`, `(go|cargo|cargo \+\S+|deno|dprint|golangci-lint|terraform|tofu|taplo|hatch|mise|nix|vp) fmt`, `rustfmt`, `oxfmt`, `treefmt`,
			`go mod tidy`, `(dotnet|mix|dart|uv|taplo) format`, `swiftformat`, `pint`, `rector`, `csharpier`, `sort-package-json`, `composer normalize`, `vue-cli-service lint`,
			`cargo sort`, `mdformat`, `stylua`, `pyupgrade`, `doctoc`),
		onlyLooks: anyOf(`--?(check|check-only|check-formatted|lint|diff|dry-run|test|verify-no-changes|version|list-different|no-fix)(=\S+)?`, `csharpier check`),
		lints: anyOf(`eslint`, `oxlint`, `stylelint`, `prettier`, `biome (lint|check|ci|format)`, `(next|ng|deno|expo|buf) lint`, `(deno|astro|ruff|ty|cargo|pyrefly|dprint) check`,
			`tsc`, `tsgo`, `vue-tsc`, `svelte-check`, `svelte-kit sync`, `knip`, `publint`, `markdownlint\S*`, `cspell`, `flake8`, `pylint`, `mypy`, `(based)?pyright`,
			`go vet`, `golangci-lint\S* run`, `staticcheck`, `gofmt`, `cargo (\+\S+ )?clippy`, `rubocop`, `standardrb`, `phpstan`, `phpcs`, `php-cs-fixer`, `shellcheck`),
		updates:  regexp.MustCompile(`(?i)(^-D|[-_.=]|^)(update|(re-?)?record|bless|regen|overwrite|rewrite|accept|approve|tap_snapshot|fix([-_=]|$))|^(\w+_)?(watch|write)(_\w+)?=`),
		declines: regexp.MustCompile(`(?i)^--no-|(^|_)(no|skip|disable)_|=(no|none|never|off|false|0|)$|[${]`),
		settings: []writingSetting{
			{anyOf(`ruff`), []string{"pyproject.toml", "ruff.toml", ".ruff.toml"}, regexp.MustCompile(`(?m)^\s*fix(-only)?\s*=\s*true`)},
			{anyOf(`golangci-lint\S* run`), []string{".golangci.yml", ".golangci.yaml", ".golangci.toml"}, regexp.MustCompile(`(?m)^\s*fix\s*[:=]\s*true`)},
			{anyOf(`standardrb`, `rake (.* )?standard`), []string{".standard.yml"}, regexp.MustCompile(`(?m)^fix:\s*true`)},
			{anyOf(`rubocop`), []string{".rubocop"}, regexp.MustCompile(`(^|\s)(-[aAx]\b|--auto)`)},
			{anyOf(`py\.?test`), []string{"pyproject.toml", "pytest.ini", "setup.cfg"}, regexp.MustCompile(`(?m)^[^#\n]*addopts.*(--inline-snapshot=\S*(fix|update)|--snapshot-update)`)},
			// With no session named they run all, which tend to include the formatters.
			{regexp.MustCompile(` nox( -\S+)* $`), []string{"noxfile.py"}, regexp.MustCompile(`pre.commit|black|isort|format|--fix`)},
			{regexp.MustCompile(` tox( run| -p| p)? $`), []string{"tox.toml", "pyproject.toml"}, regexp.MustCompile(`(?s)env_?list.*(pre.commit|black|isort|format|--fix)`)},
			{regexp.MustCompile(` tox( run| -p| p)? $`), []string{"tox.ini"}, regexp.MustCompile(`env_?list *=.*(\n[ \t].*)*(generat|fix|update)`)},
			{anyOf(`(vite|rslib|bun) build`, `tsup`, `tsdown`, `rollup`, `webpack`, `unbuild`, `ncc`), []string{"dist"}, anything},
			{regexp.MustCompile(` tsc( -p \S+| -b| --build)? $`), []string{"dist"}, anything},
			{anyOf(`hardhat (test|compile|coverage)`), []string{"typechain-types", "typechain"}, anything},
			{anyOf(`tsdown`), []string{"tsdown.config.ts", "tsdown.config.mts", "tsdown.config.js"}, regexp.MustCompile(`\bexports: *(true|\{)`)}, // It then edits package.json.
			{anyOf(`yardoc`, `yard doc`), []string{"doc"}, anything},
			{anyOf(`next (build|typegen)`), []string{"next-env.d.ts"}, anything},
			{anyOf(`mocha`), []string{".mocharc.json", ".mocharc.yml", ".mocharc.js"}, regexp.MustCompile(`watch"?: *true`)},
			{anyOf(`(vue-)?tsc`), []string{"tsconfig.tsbuildinfo"}, anything},
			{anyOf(`composer update`), []string{"composer.lock"}, anything},
			{anyOf(`bundle update`), []string{"Gemfile.lock"}, anything},
			{anyOf(`cargo update`), []string{"Cargo.lock"}, anything},
			{anyOf(`(uv|poetry) (lock|update|add)`), []string{"uv.lock", "poetry.lock"}, anything},
		},
		watchesOutsideCI: anyOf(`vitest`, `(react-scripts|craco|react-app-rewired) test`),
		runsOnce:         anyOf(`run`, `--run`, `--no-watch`, `--watch(All)?=false`, `--single-run`),
		installs:         anyOf(`(pip3?|uv|npm|pnpm|yarn|go|cargo|gem|brew|apt-get|tool) (install|add)`, `rustup (component|toolchain|target)`, `(pipx|mise) install`, `command -v`, `which`),
		adds:             anyOf(`(npm|pnpm|yarn|bun|cargo|bundle|yalc) (add|remove)`, `(npm|pnpm) (install|i|uninstall)( -\S+)* [@a-z.][^ ]*`, `composer (require|remove)`, `dotnet add`),
		addsElsewhere:    anyOf(`-g`, `--global`, `--no-save`, `--pure`, `--(prefix|dir|cwd|filter|loglevel)`),
		tests: []testTool{
			{golang, anyOf(`go (-C \S+ )?test`, `gotestsum`, `ginkgo`)},
			{rust, anyOf(`cargo (\+\S+ )?(test|nextest|llvm-cov|insta test)`, `nextest run`)},
			{python, anyOf(`py\.?test`, `tox`, `nox`, `unittest`, `\S*manage\.py test`, `hatch test`)},
			{javascript, anyOf(`vitest`, `jest`, `mocha`, `ava`, `tap`, `karma`, `(bun( --env-file\S+| --bun)*|deno|ng|react-scripts|vp) test`, `(node|tsx) (.* )?--test`)},
			{jvm, anyOf(`gradlew? (.* )?(\S*[tT]ests?|test\w*Debug|check|build)`, `mvnw? (.* )?(test|verify|install|package)`)},
			{dotnet, anyOf(`dotnet test`)},
			{ruby, anyOf(`rspec`, `minitest`, `(rake|rails) (test|spec)\S*`)},
			{php, anyOf(`phpunit`, `pest`, `paratest`, `artisan test`)},
			{swift, anyOf(`swift test`)},
			{elixir, anyOf(`mix test`)},
		},
	}
})

// unsafe reports whether a command never ends, or changes the project's files.
func (c command) unsafe() bool {
	known := knownEffects()
	line := harmlessFlag().ReplaceAllString(c.line(), "")
	if known.installs.MatchString(line) {
		return false
	}
	// Unlike the others, this fixer still writes when it shows a diff.
	fixerWrites := strings.Contains(line, " php-cs-fixer ") && c.has("fix") && !c.has("--dry-run")
	// A variable may stand for the program, and then only its arguments tell.
	hiddenWrites := len(c.words) > 0 && (strings.HasPrefix(c.words[0], "-") || strings.ContainsAny(c.words[0], "${}")) &&
		c.has("-w", "fmt", "format", "fix", "tidy", "generate") && c.testEcosystem() == "" && !known.onlyLooks.MatchString(line)
	return fixerWrites || hiddenWrites || known.watches.MatchString(line) || known.rewrites.MatchString(line) ||
		known.formats.MatchString(line) && !known.onlyLooks.MatchString(line)
}

// addsDependency reports whether a command edits a manifest. In a folder that only the script knows, that is most likely a scratch project.
func (c command) addsDependency() bool {
	known, line := knownEffects(), c.line()
	return !c.roams && known.adds.MatchString(line) && !known.addsElsewhere.MatchString(line)
}

// records reports whether a flag or a variable asks tests to write what they should compare with: snapshots, golden files or cassettes.
func (c command) records() bool {
	known := knownEffects()
	asks := slices.ContainsFunc(slices.Concat(c.env, c.words), func(word string) bool {
		isSetting := strings.HasPrefix(word, "-") || assignment().MatchString(word)
		return isSetting && known.updates.MatchString(word) && !known.declines.MatchString(word)
	})
	return asks || c.has("-u") && !c.has("mocha", "python", "python3")
}

// onlyReads reports whether a command is known to leave the files alone, given that it is not unsafe.
func (c command) onlyReads() bool {
	if strings.ContainsAny(c.line(), "${>") {
		return false // A variable may hold any flag.
	}
	return c.lints() || c.runsTests() ||
		slices.Contains([]string{"set", "exit", "true", "test", "which", "command"}, c.words[0])
}

func (c command) lints() bool {
	known, line := knownEffects(), c.line()
	return known.lints.MatchString(line) || known.formats.MatchString(line)
}

func (c command) onlySetsStatus() bool {
	return slices.Contains([]string{" true ", " false ", " : ", " exit 0 ", " exit 1 "}, c.line())
}

// watchesOutsideCI reports whether a command waits for changes unless CI is set.
func (c command) watchesOutsideCI() bool {
	known, line := knownEffects(), c.line()
	return known.watchesOutsideCI.MatchString(line) && !known.runsOnce.MatchString(line)
}

// testEcosystem names the ecosystem whose tests a command runs, or is "".
func (c command) testEcosystem() string {
	known, line := knownEffects(), c.line()
	for _, tool := range known.tests {
		if tool.pattern.MatchString(line) && !known.installs.MatchString(line) {
			return tool.ecosystem
		}
	}
	return ""
}

func (c command) runsTests() bool { return c.testEcosystem() != "" }

func (c command) testsJavaScript() bool { return c.testEcosystem() == javascript }
