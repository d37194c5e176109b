package record

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// splitRun turns a command written as one text into its arguments, and keeps an unquoted null among arguments as a word.
func splitRun(keys loose.Value) error {
	for i, key := range keys.Items {
		if !strings.EqualFold(key.Key, "run") {
			continue
		}
		for j, word := range key.Items {
			if word.Kind == loose.Null && word.Text != "" {
				key.Items[j].Kind = loose.String
			}
		}
		if key.Kind != loose.String && key.Kind != loose.Literal {
			continue
		}
		words, ok := SplitCommand(key.Text)
		if !ok {
			return schemas.BadInput("run", "the command needs a shell, and checks run without one",
				fmt.Sprintf("give its arguments as a list, or name the shell: run: [sh, -c, %q]", strings.TrimSpace(key.Text)))
		}
		keys.Items[i] = textList(key.Key, words)
	}
	return nil
}

// SplitCommand gives the arguments that a shell would make of a command.
// It gives false if the shell would do more than split at spaces and remove quotes.
func SplitCommand(command string) (words []string, ok bool) {
	var word strings.Builder
	var quote rune
	inWord := false
	for _, c := range strings.TrimSpace(command) + " " {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'' || quote == '"' && !strings.ContainsRune("$`\\", c):
			word.WriteRune(c)
		case strings.ContainsRune("|&;<>()$`\\*?[]{}\n", c) || !inWord && (c == '~' || c == '#') || c == '=' && words == nil:
			return nil, false
		case c == '"' || c == '\'':
			quote, inWord = c, true
		case c != ' ' && c != '\t':
			word.WriteRune(c)
			inWord = true
		case inWord:
			words = append(words, word.String())
			inWord = false
			word.Reset()
		}
	}
	return words, quote == 0
}

func validateCheck(item *schemas.Item) error {
	switch {
	case item.Kind != schemas.ItemCheck && len(item.Run) > 0:
		return schemas.BadInput("run", "only a check runs a command", `add "kind: check"`)
	case item.Kind != schemas.ItemCheck:
		return nil
	case len(item.Run) == 0 || item.Run[0] == "":
		return schemas.BadInput("run", "a check needs a command", "add one, such as run: [go, test, ./...]")
	}
	if program, _, spaced := strings.Cut(item.Run[0], " "); spaced && len(item.Run) == 1 && !strings.ContainsAny(program, `/\`) {
		return schemas.BadInput("run", "the list holds the whole command as one argument", "put a comma between the arguments, or drop the brackets")
	}
	var clean cleaning
	item.Dir = clean.path("dir", item.Dir)
	item.Inputs = each("inputs", item.Inputs, clean.pattern)
	item.Exclude = each("exclude", item.Exclude, clean.pattern)
	item.Outputs = each("outputs", item.Outputs, clean.pattern)
	item.DependsOn = each("dependsOn", item.DependsOn, recordID)
	return clean.err
}
