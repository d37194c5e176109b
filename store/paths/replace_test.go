package paths_test

import (
	"testing"

	"github.com/cairn/cairn/store/paths"
)

func TestAWindowsFolderIsFoundHoweverItIsSpelt(t *testing.T) {
	for text, want := range map[string]string{
		`see C:\Work\My App\a.go`:             `see .\a.go`,
		`see c:\work\my app\a.go`:             `see .\a.go`,
		`C:/Work/My App/a.go, c:/work/my app`: `./a.go, .`,
		`"C:\\Work\\My App\\a.go"`:            `".\\a.go"`,
		`C:\Work\My Application\a.go`:         `C:\Work\My Application\a.go`,
		`D:\Work\My App\a.go`:                 `D:\Work\My App\a.go`,
	} {
		got := paths.ReplaceFolder(text, `C:\Work\My App`, ".")
		if got != want {
			t.Errorf("%s became %s, not %s", text, got, want)
		}
	}
}
