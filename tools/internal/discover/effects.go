package discover

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// effects recognises, in a command's line, what the command does.
type effects struct {
	watches, rewrites, formats, onlyLooks, watchesOutsideCI, runsOnce, installs *regexp.Regexp
	tests                                                                       []testTool
}

type testTool struct {
	ecosystem string
	pattern   *regexp.Regexp
}

// knownEffects is compiled on first use, since every hook starts this program.
var knownEffects = sync.OnceValue(func() effects {
	return effects{
		watches: anyOf(`--watch(All|-all)?(=true)?`, `--looponfail`, `--review`, `--continuous`, `(vitest|jest|tsc|mocha|ava) (.* )?(-w|--ui)`, `vitest (watch|dev)`,
			`(cargo|dotnet) watch`, `nodemon`, `watchexec`, `entr`, `ptw`, `pytest-watch(er)?`, `guard`, `cypress open`, `playwright (.* )?--ui`),
		rewrites: anyOf(`--(fix|fix-only|write|apply|apply-unsafe|auto-?correct(-all)?|in-place|bless|accept)(=true)?`,
			`--?(update|update-?[sS]napshots?|snapshot-update|update-golden)`, `(jest|vitest|ava|bun test|playwright) (.* )?-u`,
			`(gofmt|gofumpt|goimports|golines|shfmt|prettier) (.* )?-[a-z]?w`, `(rubocop|standardrb) (.* )?-[aA]`, `(sed|perl|clang-format) (.* )?-p?i\S*`,
			`go (generate|fix)`, `cargo (fix|insta accept)`, `pre-commit run`, `prek run`, `hk fix`, `phpcbf`, `\S*(spotless:?[aA]pply|ktlintFormat)`),
		formats: anyOf(`black`, `isort`, `ruff format`, `(go|cargo|cargo \+\S+|deno|dprint|golangci-lint|terraform|taplo) fmt`, `rustfmt`, `oxfmt`, `go mod tidy`,
			`(dotnet|mix|dart) format`, `swiftformat`, `pint`, `rector`),
		onlyLooks:        anyOf(`--?(check|check-only|check-formatted|lint|diff|dry-run|test|verify-no-changes|version|list-different)(=\S+)?`),
		watchesOutsideCI: anyOf(`vitest`, `(react-scripts|craco|react-app-rewired) test`),
		runsOnce:         anyOf(`run`, `--run`, `--no-watch`, `--watch(All)?=false`, `--single-run`),
		installs:         anyOf(`(pip3?|uv|npm|pnpm|yarn|go|cargo|gem|brew|apt-get|tool) (install|add|get)`, `command -v`, `which`),
		tests: []testTool{
			{golang, anyOf(`go (-C \S+ )?test`, `gotestsum`, `ginkgo`)},
			{rust, anyOf(`cargo (\+\S+ )?(test|nextest|llvm-cov|insta test)`)},
			{python, anyOf(`pytest`, `tox`, `nox`, `unittest`, `\S*manage\.py test`, `hatch test`)},
			{javascript, anyOf(`vitest`, `jest`, `mocha`, `ava`, `tap`, `karma`, `(bun|deno|ng|react-scripts) test`, `(node|tsx) (.* )?--test`)},
			{jvm, anyOf(`gradlew? (.* )?(\S*[tT]ests?|check|build)`, `mvnw? (.* )?(test|verify|install|package)`)},
			{dotnet, anyOf(`dotnet test`)},
			{ruby, anyOf(`rspec`, `(rake|rails) (test|spec)\S*`)},
			{php, anyOf(`phpunit`, `pest`, `paratest`, `artisan test`)},
			{swift, anyOf(`swift test`)},
			{elixir, anyOf(`mix test`)},
		},
	}
})

// unsafe reports whether a command never ends, or changes the project's files.
func (c command) unsafe() bool {
	known, line := knownEffects(), c.line()
	if known.installs.MatchString(line) {
		return false
	}
	angularWatches := len(c.words) > 1 && c.words[0] == "ng" && c.words[1] == "test" && !known.runsOnce.MatchString(line)
	// Unlike the others, this fixer still writes when it shows a diff.
	fixerWrites := strings.Contains(line, " php-cs-fixer fix ") && !c.has("--dry-run")
	return angularWatches || fixerWrites || known.watches.MatchString(line) || known.rewrites.MatchString(line) ||
		known.formats.MatchString(line) && !known.onlyLooks.MatchString(line)
}

func (c command) alwaysSucceeds() bool {
	return slices.Contains([]string{" true ", " : ", " exit 0 "}, c.line())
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
