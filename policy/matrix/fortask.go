package matrix

import "github.com/cairn/cairn/schemas"

// NewJudgeFor judges as the gate of a task does. The task may be nil.
func NewJudgeFor(reader Reader, t *schemas.Task) *Judge {
	judge := NewJudge(reader)
	judge.judgeFor(t)
	return judge
}
