package record

import (
	"reflect"
	"testing"
)

func TestUsualRecordsHaveAPackedForm(t *testing.T) {
	for _, file := range []string{
		"Only a text.\n",
		"---\r\npaths: src/**\r\ncreatedAt: 2026-03-01T10:00:00+02:00\r\n---\r\nTwo\r\nlines.\r\n",
		"---\ntext: \"quoted\\tfirst\"\napproval: {by: a, digest: '007', at: 2026-03-01T10:00:00Z}\n---\nThen the body.\n",
	} {
		data := []byte(file)
		note, _ := ParseNote("note", "n", data)
		if got := UnpackNote("note", "n", PackNote(note, data), data); got == nil || !reflect.DeepEqual(got, note) {
			t.Errorf("%q as a note: got %+v, want %+v", file, got, note)
		}
		item, _ := ParseItem("r", data)
		if got := UnpackItem(PackItem(item, data), data); got == nil || !reflect.DeepEqual(got, item) {
			t.Errorf("%q as a rule: got %+v, want %+v", file, got, item)
		}
	}
}
