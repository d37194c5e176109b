package discover

import (
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

var (
	rakeNamespace = lazy.Regexp(`^namespace\W+(\w+)`)
	rakeTask      = lazy.Regexp(`^(?:multi)?task[ (]+["':]*(\w+(?::\w+)*)["']?(.*)`)
	// rakeLibraryTask matches the tasks that Minitest, RSpec, RuboCop and YARD define, with their optional name.
	rakeLibraryTask = lazy.Regexp(`^(?:::)?(\w+)::[\w:]*Task\.(?:new|create)[ (]*(?:["':]+(\w+)|(\w+):)?`)
	bareSystem      = lazy.Regexp(`^\s*system[ (]+("[^"]*"|'[^']*')\)?\s*$`)
	loadsTasks      = lazy.Regexp(`\b(load_tasks|load|import|Hoe)\b`)
	rakeName        = lazy.Regexp(`\w+(?::\w+)*`)
	rakeInvokes     = lazy.Regexp(`Rake::Task\[["':]+([\w:]+)`)
	rubyPunctuation = strings.NewReplacer(",", " ", "[", " ", "]", " ", "(", " ", ")", " ")
)

// readRakefile reads the tasks by their indentation, since only Ruby could run the file. Bare `rake` runs "default".
func readRakefile(f *folder) map[string]script {
	scripts := map[string]script{}
	if name := f.first("Rakefile", "rakefile"); name != "" {
		for _, file := range append(f.glob("{rakelib,tasks,lib/tasks}/**/*.rake"), name) {
			f.addRakeTasks(scripts, file)
		}
	}
	return scripts
}

// rakeScope is a namespace, with the indentation of the row that opens it.
type rakeScope struct {
	prefix string
	depth  int
}

func (f *folder) addRakeTasks(scripts map[string]script, name string) {
	rows := strings.Split(f.text(name), "\n")
	open := []rakeScope{{depth: -1}}
	for at, row := range rows {
		text := strings.TrimSpace(row)
		depth := indentation(row)
		for text != "" && depth <= open[len(open)-1].depth {
			open = open[:len(open)-1]
		}
		namespace := open[len(open)-1].prefix
		if opened := rakeNamespace().FindStringSubmatch(text); opened != nil {
			open = append(open, rakeScope{namespace + opened[1] + ":", depth})
		}
		task, body := rakeHead(text, open)
		if task == "" {
			continue
		}
		for _, inner := range rows[at+1:] {
			inner, _, _ = strings.Cut(inner, "# ")
			if strings.TrimSpace(inner) != "" && indentation(inner) <= depth {
				break
			}
			switch {
			case strings.HasPrefix(body, "rubocop"):
				body += " " + rubyPunctuation.Replace(inner) // Its options may ask for corrections.
			case bareSystem().MatchString(inner):
				body += "\n" + rubyPunctuation.Replace(inner) + " || true" // Unlike sh, it raises nothing.
			case !strings.HasPrefix(strings.TrimSpace(inner), "puts"):
				body += "\n" + rubyPunctuation.Replace(rakeInvokes().ReplaceAllString(inner, "\nrake $1\n"))
			}
		}
		scripts[namespace+task] = script{body: scripts[namespace+task].body + "\n" + body, source: f.lines(name, at, at)}
	}
}

// rakeHead gives the task that a row defines, and what the row itself makes it run.
// Rake looks for a task that is needed in each namespace around the row.
func rakeHead(row string, open []rakeScope) (task, body string) {
	if head := rakeTask().FindStringSubmatch(row); head != nil {
		needs, _, _ := strings.Cut(strings.NewReplacer("%i", "", "%w", "", " do", "#").Replace(head[2]), "#")
		for _, name := range rakeName().FindAllString(needs, -1) {
			for _, scope := range open {
				body += "rake " + scope.prefix + name + "\n"
			}
		}
		return head[1], body
	}
	head := rakeLibraryTask().FindStringSubmatch(row)
	switch {
	case head == nil:
	case head[1] == "RSpec":
		task, body = "spec", "rspec"
	case head[1] == "RuboCop":
		task, body = "rubocop", "rubocop "+rubyPunctuation.Replace(strings.ReplaceAll(row, "|", " "))
	case head[1] == "YARD":
		task, body = "yard", "yardoc"
	case strings.Contains(row, "TestTask"):
		task, body = "test", "minitest"
	}
	if task != "" && head[2]+head[3] != "" {
		task = head[2] + head[3]
	}
	return task, body
}

func indentation(row string) int { return len(row) - len(strings.TrimLeft(row, " \t")) }

// rakeSuites counts the suites of tests that a folder's default task runs.
func (f *folder) rakeSuites() (count int) {
	for _, step := range f.expand(command{dir: f.dir, words: []string{"rake"}}) {
		if step.has("minitest", "rspec") {
			count++
		}
	}
	return count
}

// mayDefine reports whether a task that was not read may still be there: from Rails, or in a form that is not known here.
func (f *folder) mayDefine(task string) bool {
	text := f.text(f.first("Rakefile", "rakefile"))
	return loadsTasks().MatchString(text) || strings.Contains(text, ":"+task)
}
