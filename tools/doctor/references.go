package doctor

import (
	"fmt"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/instructions"
)

func (e *examination) deadReferences() {
	for _, dead := range instructions.DeadReferences(e.s) {
		e.warn(dead.File, schemas.CodeDeadReference, fmt.Sprintf("line %d: %s", dead.Line, dead.Cause), "correct the line or delete it, since agents follow it")
	}
}
