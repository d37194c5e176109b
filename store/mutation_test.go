package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

// A sample declares f, and then g. Marks at the start of a line are the oracle: `|` is a line of f, and `>` one
// whose indentation carries meaning. Most samples hide something in f that looks like its end.
var samples = map[string]string{
	"a.go":     "package a\n|func f() string {\n|\tq := `\n|}\n>  key: 1\n|`\n|\treturn q + one\n|}\nfunc g() string {\n\treturn two\n}",
	"a.py":     "|def f(u):\n>    if u.admin:\n>        log(u)\n>        wipe(u)\n>    return 1\ndef g():\n    return 2",
	"tool":     "#!/usr/bin/env python3\n|def f(u):\n>    for x in u:\n>        log(x)\n>        wipe(x)\ndef g():\n    return 2",
	"a.yml":    "|f:\n>  test:\n>    image: go\n>    timeout: 5\n>  script: |\n>    make\n|    # done\ng:\n  other: 2",
	"Makefile": "|f:\n>\tcc a.c\n|ifdef DEBUG\n>\tstrip a\n|endif\n>\tcp a b\ng:\n\trm a",
	"a.sh":     "|f() {\n|  cat <<'EOF'\n|}\n>  text\n|EOF\n|  case $1 in\n|  a) echo 'x\n|}' ;;\n|  esac\n|  echo 1\n|}\ng() {\n  echo 2\n}",
	"run":      "#!/bin/bash\n|f() {\n|cat <<-END\n|}\n|END\n|echo 1\n|}\ng() {\necho 2\n}",
	"a.sql":    "|CREATE FUNCTION f() RETURNS int AS $body$\n|BEGIN\n|CREATE TABLE t (a int);\n|RETURN 1;\n|END;\n|$body$ LANGUAGE plpgsql;\nCREATE FUNCTION g() RETURNS int AS $$ SELECT 2 $$;",
	"a.rb":     "|def f\n|  text = <<~DOC\n|end\n|  DOC\n|  text + one\n|end\ndef g\n  2\nend",
	"a.lua":    "|function f()\n|  local s = [[\n|end\n|]]\n|  return s\n|end\nfunction g()\n  return 2\nend",
	"a.php":    "<?php\n|function f() {\n|  $s = <<<HTML\n|}\n|HTML;\n|  return $s;\n|}\nfunction g() {\n  return 2;\n}",
	"a.cpp":    "|int f() {\n|  auto s = R\"x(\n|}\n|)x\";\n|  return 1;\n|}\nint g() {\n  return 2;\n}",
	"a.cs":     "|string f() {\n|  var s = @\"\n|}\n|\";\n|  return s;\n|}\nstring g() {\n  return two;\n}",
	"a.rs":     "|fn f() -> i32 {\n|    let s = r##\"\n|\"}\n|\"##;\n|    one(s)\n|}\nfn g() -> i32 {\n    2\n}",
	"a.ts":     "|function f() {\n|  const s = `\n|}\n|`;\n|  return s;\n|}\nfunction g() {\n  return 2;\n}",
	"a.scala":  "|def f(u: User) =\n>  if u.admin then\n>    log(u)\n>    wipe(u)\ndef g() = 2",
	"a.vb":     "|function f()\n|x = 1\n|return x\n|end function\nfunction g()\nreturn 2\nend function",
}

func readSample(sample string) (lines []string, inF, indented []int) {
	for at, line := range strings.Split(sample, "\n") {
		if line[0] == '>' {
			indented = append(indented, at)
		}
		if line[0] == '>' || line[0] == '|' {
			inF = append(inF, at)
			line = line[1:]
		}
		lines = append(lines, line)
	}
	return lines, inF, indented
}

func TestNoMutatedCiteIsFresh(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			project, save := citedProject(t)
			lines, inF, indented := readSample(sample)
			seeded.Check(t, 40, func(t *rapid.T) {
				mutated := slices.Clone(lines)
				at := rapid.SampledFrom(inF).Draw(t, "line")
				switch mutation := rapid.SampledFrom([]string{"edit", "delete", "dedent"}).Draw(t, "mutation"); {
				case mutation == "dedent" && len(indented) > 0:
					at = rapid.SampledFrom(indented).Draw(t, "indented line")
					mutated[at] = strings.TrimSpace(lines[at])
				case mutation == "delete":
					mutated = slices.Delete(mutated, at, at+1)
				default:
					mutated[at] += " + 9"
				}
				first := rapid.IntRange(inF[0], at).Draw(t, "first")
				last := rapid.IntRange(at, inF[len(inF)-1]).Draw(t, "last")
				for _, ref := range []string{name, name + "#f", fmt.Sprintf("%s:%d-%d", name, first+1, last+1)} {
					save(name, lines)
					pinned, err := project.Snapshot().Cites.Pin(ref)
					if err != nil {
						t.Fatal(err)
					}
					save(name, mutated)
					if project.Snapshot().Cites.Locate(pinned).Fresh {
						t.Fatalf("%s is fresh in:\n%s", ref, strings.Join(mutated, "\n"))
					}
				}
			})
		})
	}
}

func TestAChangeToTheNextDeclarationLeavesACiteFresh(t *testing.T) {
	project, save := citedProject(t)
	for name, sample := range samples {
		lines, _, _ := readSample(sample)
		save(name, lines)
		pinned, err := project.Snapshot().Cites.Pin(name + "#f")
		if err != nil {
			t.Fatal(err)
		}
		lines[len(lines)-1] += " + 9"
		save(name, lines)
		if state := project.Snapshot().Cites.Locate(pinned); !state.Fresh {
			t.Errorf("%+v", state)
		}
	}
}

func TestUnchangedTextIsFreshOnlyWithTheSameMeaning(t *testing.T) {
	project, save := citedProject(t)
	for _, c := range []struct {
		ref, before, after string
		fresh              bool
	}{
		{"a.js:3", "function f() {\nif (a) {\nwipe()\n}\n}", "function f() {\nif (a) {\n}\nwipe()\n}", false},
		{"a.js:2", "function f() {\nreturn 3\n}", "function f() {\nreturn 5\n}\nfunction g() {\nreturn 3\n}", false},
		{"a.js:2", "function f() {\nreturn 3\n}", "function renamed(x) {\nreturn 3\n}", true},
		{"a.js:5", "function f() {\na()\nb()\nc()\nd()\n}", "function f() {\ng()\n}\nfunction g() {\na()\nb()\nc()\nd()\n}", true},
		{"a.js:5", "function f() {\na()\nb()\nc()\nd()\n}", "function f() {\na()\nb()\nc()\ne()\n}\nfunction g() {\na()\nb()\nc()\nd()\n}", false},
		{"a.py:3", "if a:\n  x()\n  y()", "if a:\n  x()\nelse:\n  y()", false},
		{"a.py:3", "def f():\n  if a:\n    y()", "import b\ndef f(b):\n\tif a:\n\t\ty()", true},
		{"a.yml:3", "a:\n- x\n- y\nb:\n- z", "a:\n- x\nb:\n- y\n- z", false},
		{"a.yml#c", "a:\n  b:\n    c: 1", "z:\n  b:\n    c: 1", false},
		{"a.toml:3", "[dev]\na = 1\nb = 2\n[prod]", "[dev]\na = 1\n[prod]\nb = 2", false},
		{"a.md:3", "# Do\nx\nuse tabs\n# Never\ny", "# Do\nx\n# Never\nuse tabs\ny", false},
		{"a.json#/a", `{"a": [0.10000000000000000001]}`, `{"a": [0.10000000000000000002]}`, false},
		{"a.json#/a", `{"a": {"x": 12345678901234567890, "y": 1.0}}`, `{"a": {"y": 1, "x": 12345678901234567890}}`, true},
	} {
		name := c.ref[:strings.IndexAny(c.ref, ":#")]
		save(name, []string{c.before})
		pinned, err := project.Snapshot().Cites.Pin(c.ref)
		if err != nil {
			t.Fatal(err)
		}
		save(name, []string{c.after})
		if state := project.Snapshot().Cites.Locate(pinned); state.Fresh != c.fresh {
			t.Errorf("%+v in %q", state, c.after)
		}
	}
}
