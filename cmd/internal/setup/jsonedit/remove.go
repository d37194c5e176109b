package jsonedit

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/cairn/cairn/store/managed"
)

func (l *Layout) added(keys []string) bool { return slices.Contains(l.Added, pointer(keys)) }

// Remove takes the value out of a slot, with whatever Put added around it that is now empty.
func Remove(text string, slot Slot, layout *Layout) (string, error) {
	trail, err := descend(text, slot)
	if len(trail) <= len(slot.In) {
		return text, err
	}
	holder := trail[len(slot.In)]
	if at := holder.index(slot); at >= 0 {
		return Remove(cut(text, holder, at), slot, layout)
	}
	if len(holder.items) > 0 {
		return text, nil
	}

	opener, closer := holder.StartOffset, holder.EndOffset-1
	if forget(&layout.Unfolded, slot.In) {
		at := pastComments(text, opener+1, closer)
		if fold := managed.LineEnd(text[at:]) + indentAt(text, opener); strings.HasPrefix(text[at:], fold) && !inLineComment(text[opener+1:at]) {
			text = text[:at] + text[at+len(fold):]
		}
		return text, nil
	}
	commented := strings.Trim(text[opener+1:closer], spacing) != ""
	if !forget(&layout.Added, slot.In) || commented {
		return text, nil
	}
	if last := len(slot.In) - 1; last >= 0 {
		return Remove(text, Slot{In: slot.In[:last], Key: slot.In[last]}, layout)
	}
	eol := managed.LineEnd(text)
	return strings.TrimSuffix(text[:opener], eol) + strings.TrimPrefix(text[closer+1:], eol), nil
}

// cut removes an item, one comma and the spacing that put it in its place. Comments beside it stay.
func cut(text string, holder container, index int) string {
	it := holder.items[index]
	head := text[:it.head.StartOffset]
	tail := text[it.value.EndOffset:]
	comma := commaAfter(text, it)
	if comma >= 0 {
		tail = text[it.value.EndOffset:comma] + text[comma+1:]
	}

	gap := len(head) - len(it.head.BeforeExtra)
	followedInLine := index+1 < len(holder.items) && !startsLine(holder.items[index+1])
	if followedInLine {
		tail = strings.TrimLeft(tail, " ")
	} else {
		head = strings.TrimRight(head, " \t")
		if above, found := strings.CutSuffix(head, "\n"); found {
			above = strings.TrimSuffix(above, "\r")
			if strings.HasPrefix(strings.TrimPrefix(tail, "\r"), "\n") || !inLineComment(above[gap:]) {
				head = above
			}
		}
	}

	if comma < 0 && index > 0 {
		previous := commaAfter(text, holder.items[index-1])
		head = head[:previous] + head[previous+1:]
	}
	return head + tail
}

// inLineComment reports whether spacing and comments end inside a // comment.
func inLineComment(extra string) bool {
	_, err := hujson.Parse([]byte("[" + extra + "]"))
	return err != nil
}
