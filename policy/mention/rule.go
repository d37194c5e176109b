package mention

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
)

// InRule says what a rule that was imported from an instruction file names that is gone. For any other it is "".
func InRule(r Reader, item *schemas.Item) string {
	if !strings.HasPrefix(item.Origin, schemas.RuleFileOrigin) || len(item.Sources) == 0 {
		return ""
	}
	var causes []string
	for _, dead := range Find(r, citeref.Path(item.Sources[0]), item.Text) {
		if cause := dead.Cause(""); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return plain.Some(causes, 4)
}
