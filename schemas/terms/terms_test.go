package terms

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestIdentifiersAndPathsAreSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseUserConfig":     "parse User Config parseUserConfig",
		"HTTPServer URLs":     "HTTP Server HTTPServer URLs",
		"__max_retry_count__": "max retry count max_retry_count",
		"src/db-pool.go:12":   "src db pool go 12",
		"utf8 x>0":            "utf 8 utf8 x 0",
		"用redis迁移":            "用 redis 迁 移",
	} {
		var got []string
		for word := range Words(text) {
			got = append(got, word.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q", text, got)
		}
	}
}

func TestSpellingsOfOneWordAgree(t *testing.T) {
	for _, pair := range [][2]string{
		{"Retries", "retry"}, {"café", "cafe\u0301"}, {"café", "CAFE"}, {"ＡＰＩ", "api"}, {"ﾃﾞｰﾀ", "データ"},
		{"한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"}, {"user_config", "UserConfig"}, {"ОШИБКА", "ошибка"},
	} {
		a := Meaning(pair[0])
		b := Meaning(pair[1])
		if len(a) == 0 || len(a) != len(b) || a.Shared(b) != len(a) {
			t.Errorf("%q and %q differ", pair[0], pair[1])
		}
	}
}

func TestEveryWordIsWhereItSays(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("aAs_1 \u0301迁é")))).Draw(t, "text") + string(rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "bytes"))
		for word := range Words(text) {
			if word.Text == "" || !strings.HasPrefix(text[word.Start:], word.Text) {
				t.Fatalf("%+v", word)
			}
		}
	})
}
