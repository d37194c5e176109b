package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

// pathFields hold project paths, which a person in a subfolder types relative to it.
var pathFields = []string{"paths", "files", "readPaths", "writeTargets", "evidence", "cites", "read"}

// fieldFlag is the flag of one input field. Values stay text: the tool's decoder reads and checks them.
type fieldFlag struct {
	field      string
	valueName  string
	list       bool
	positional bool
	given      []string
}

func (f *fieldFlag) String() string { return "" }

func (f *fieldFlag) Set(value string) error {
	f.given = append(f.given, value)
	return nil
}

func (f *fieldFlag) Type() string { return f.valueName }

type fieldFlags []*fieldFlag

func addFieldFlags(command *cobra.Command, tool tools.Tool) fieldFlags {
	var fields fieldFlags
	aliases := map[string]string{}
	for _, field := range reflect.VisibleFields(tool.Input) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || name == "project" {
			continue
		}
		list := field.Type.Kind() == reflect.Slice && field.Type != reflect.TypeFor[json.RawMessage]()
		valueName, usage := describeFlag(field, list, cmp.Or(flagHelp[tool.Name+"."+name], flagHelp[name]))
		value := &fieldFlag{field: name, valueName: valueName, list: list, positional: name == tool.Positional}
		fields = append(fields, value)

		flag := command.Flags().VarPF(value, kebab(name), "", usage)
		if field.Type.Kind() == reflect.Bool {
			flag.NoOptDefVal = "true"
		}
		aliases[name] = flag.Name
		aliases[strings.TrimSuffix(flag.Name, "-id")] = flag.Name
		if list && name != "inputs" { // --input is taken.
			aliases[strings.TrimSuffix(flag.Name, "s")] = flag.Name
		}
		if value.positional {
			command.Use += " [" + strings.ToUpper(flag.Name) + "]"
			command.Args = cobra.ArbitraryArgs
		}
	}
	command.Flags().SortFlags = false
	command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[name], name))
	})
	return fields
}

// describeFlag gives the name of a flag's value, and its help. The field's own description stands in for an empty one.
func describeFlag(field reflect.StructField, list bool, description string) (value, usage string) {
	shape := field.Type
	if list || shape.Kind() == reflect.Pointer {
		shape = shape.Elem()
	}
	value = map[reflect.Kind]string{reflect.Bool: "bool", reflect.String: "TEXT", reflect.Int: "N", reflect.Struct: "JSON", reflect.Slice: "JSON"}[shape.Kind()]
	if list {
		value += "..."
	}
	var parts, keys []string
	if enum, found := strings.CutPrefix(field.Tag.Get("jsonschema"), "enum="); found {
		parts = append(parts, "One of "+strings.ReplaceAll(enum, ",enum=", ", "))
	}
	if shape.Kind() == reflect.Struct {
		for _, part := range reflect.VisibleFields(shape) {
			if key, _, _ := strings.Cut(part.Tag.Get("json"), ","); key != "" {
				keys = append(keys, key)
			}
		}
		parts = append(parts, "{"+plain.Some(keys, 6)+"}")
	}
	description = cmp.Or(description, field.Tag.Get("jsonschema_description"))
	if description != "" {
		parts = append(parts, strings.ReplaceAll(description, "`", "")) // pflag takes a word in backquotes for the value's name.
	}
	return value, strings.Join(parts, ". ")
}

func kebab(name string) string {
	var out strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// values gives the JSON of each field that the command line set.
func (fields fieldFlags) values(a *app, args []string) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for _, f := range fields {
		given := f.given
		switch {
		case f.positional && f.list:
			given = append(given, args...)
		case f.positional && len(args) > 0:
			given = []string{strings.Join(args, " ")}
		}
		if slices.Contains(pathFields, f.field) {
			for i := range given {
				if f.field != "read" || !schemas.IsReceipt(given[i]) {
					given[i] = a.listFromHere(given[i])
				}
			}
		}
		// Strings always marshal. One value goes alone, so that it may also be a whole list as JSON.
		switch {
		case len(given) > 1 && f.list:
			values[f.field], _ = plain.Marshal(given)
		case len(given) > 0:
			values[f.field], _ = plain.Marshal(given[len(given)-1])
		}
	}
	return values
}

// listFromHere is fromHere for each path of "a.go,b.go". The tool splits the list again.
func (a *app) listFromHere(list string) string {
	if json.Valid([]byte(list)) || strings.Contains(list, "#") || !strings.Contains(list, ",") {
		return a.fromHere(list)
	}
	project, err := a.project()
	if err != nil {
		return list
	}
	paths := store.SplitPaths(list, func(path string) bool { return project.Has(a.fromHere(path)) })
	for i, path := range paths {
		paths[i] = a.fromHere(path)
	}
	return strings.Join(paths, ",")
}

// fromHere reads a path as relative to the working directory inside the project: if the file
// is there, or if it is new and its folder is there. Paths inside JSON are from the root.
func (a *app) fromHere(path string) string {
	project, err := a.project()
	if err != nil || path == "" || filepath.IsAbs(path) || json.Valid([]byte(path)) {
		return path
	}
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	if file := citeref.Path(path); !exists(file) && (exists(project.Path(file)) || !exists(filepath.Dir(file))) {
		return path
	}
	here, _ := filepath.Abs(".")
	here, _ = filepath.EvalSymlinks(here)
	folder, err := filepath.Rel(project.Root, here)
	if err != nil || folder == "." || !filepath.IsLocal(folder) {
		return path
	}
	return filepath.ToSlash(folder) + "/" + path
}
