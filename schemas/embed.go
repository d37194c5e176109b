package schemas

import (
	"embed"
	"strings"
)

//go:generate go run ./internal/generate json

//go:embed json/*.json
var generated embed.FS

// JSON gives the committed JSON Schema of this name, such as "task" or "brief.input", or nil when there is none.
func JSON(name string) []byte {
	data, _ := generated.ReadFile("json/" + name + ".json")
	return data
}

// JSONNames lists the names that JSON knows, sorted.
func JSONNames() []string {
	files, _ := generated.ReadDir("json") // The folder is part of the binary.
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".json")
	}
	return names
}
