package task

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// ForCheckpoint gives the task that a checkpoint means. A new one has revision 0, and no id unless the call gave one.
func ForCheckpoint(r Picker, in schemas.TaskFields, agent string) (*schemas.Task, error) {
	title := strings.TrimSpace(in.Title)
	closes := in.Lifecycle != "" && in.Lifecycle != schemas.Active
	switch {
	case in.TaskID != "":
		return byName(r, in.TaskID, title)
	case title != "":
		same := Titled(r, schemas.Active, title)
		if len(same) == 0 {
			same = Titled(r, schemas.Planned, title)
		}
		if len(same) == 0 && closes {
			// A closing call that is sent again must find the task that it closed.
			same = Titled(r, in.Lifecycle, title)
		}
		switch len(same) {
		case 0:
			return New(r, ""), nil
		case 1:
			return same[0], nil
		}
		return nil, schemas.BadInput("title", fmt.Sprintf("tasks %s and %s both have it", same[0].ID, same[1].ID), "give the taskId")
	}

	if broken := Broken(r); len(broken) > 0 {
		return nil, schemas.BadInput("taskId", "none was given, and the task that you mean may be a broken one: "+broken[0].Path+": "+broken[0].Cause, "mend that file, or give a taskId")
	}
	active := r.ActiveTaskIDs()
	// Among several, a claim cannot stand for the id of a task to close: sent again, the call would close the next one.
	if t := Unnamed(r, agent); t != nil && (!closes || len(active) == 1) {
		return t, nil
	}
	if len(active) > 0 {
		return nil, schemas.BadInput("taskId", "none was given, and several tasks are active: "+plain.Some(active, 5), "give the taskId")
	}
	return nil, schemas.BadInput("title", "no task is active", "give a title to create one")
}

func byName(r Picker, name, title string) (*schemas.Task, error) {
	id := IDOf(r, name)
	if bare := schemas.ParseName(name); title != "" && bare.Kind == "" {
		id = bare.ID // A new task named package.json is not the file of the task named package.
	}
	switch t, problem := r.Task(id); {
	case problem != nil:
		return nil, problem
	case t != nil:
		return t, nil
	case !schemas.PortableID(id):
		return nil, schemas.BadInput("taskId", fmt.Sprintf("%q cannot be a task's id", plain.Cut(id, schemas.MaxIDBytes)),
			fmt.Sprintf("use up to %d letters, digits, '-', '_' and '.', starting with a letter or digit", schemas.MaxIDBytes))
	case title == "":
		return nil, Unknown(r, id, "give a title to create it")
	}
	return New(r, id), nil
}
