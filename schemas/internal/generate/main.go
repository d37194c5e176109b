// Generate writes the JSON Schemas of the types in package schemas into a
// folder. It is a program of its own, so that cairn does not link the reflector.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/cairn/cairn/schemas"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate DIR")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	files, err := generate()
	if err != nil {
		return err
	}
	old, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil {
		return err
	}
	for _, path := range old {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name+".json"), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// generate gives each schema by name.
func generate() (map[string][]byte, error) {
	all := map[string]*jsonschema.Schema{}
	for name, record := range records {
		all[name] = describe(record)
		all[name].Version = jsonschema.Version
	}
	for tool, message := range messages {
		all[tool+".input"], all[tool+".output"] = describe(message.input), describe(message.result)
	}

	files := map[string][]byte{}
	for name, schema := range all {
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(schema); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = out.Bytes()
	}
	return files, nil
}

// describe keeps to what every client accepts, in few bytes: agent clients drop a tool whose schema has a $ref.
func describe(value any) *jsonschema.Schema {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: true, Mapper: plainObject}
	schema := reflector.Reflect(value)
	schema.Version = ""
	if _, ok := value.(schemas.CheckpointResult); ok {
		// The gate's answer is embedded, and comes only with an intent.
		schema.Required = []string{"status", "taskId", "revision", "recordDigest", "lifecycle", "filtered"}
	}
	return schema
}

// plainObject stands for a caller's own JSON, and for handoff's record, whose fields checkpoint's schema gives already.
func plainObject(t reflect.Type) *jsonschema.Schema {
	if t == reflect.TypeFor[json.RawMessage]() || t == reflect.TypeFor[schemas.TaskFields]() {
		return &jsonschema.Schema{Type: "object"}
	}
	return nil
}
