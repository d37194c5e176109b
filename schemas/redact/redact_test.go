package redact

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters  = capitals + "abcdefghijklmnopqrstuvwxyz"
	alnum    = letters + "0123456789"
	hex      = "0123456789abcdef"
)

// made builds a token's body at run time, so that no file holds one.
func made(alphabet string, length int) string {
	random := rand.New(rand.NewPCG(uint64(length), uint64(len(alphabet))))
	body := make([]byte, length)
	for i := range body {
		body[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(body)
}

func armour(edge string) string { return "-----" + edge + " RSA PRIVATE" + " KEY-----" }

func madeTokens() []string {
	return []string{
		"ghp_" + made(alnum, 36), "ghp_" + strings.Repeat("a", 40), "github_pat_" + made(alnum, 82), "glpat-" + made(alnum, 20),
		"AKIA" + made(capitals, 16), "AIza" + made(alnum, 35), "npm_" + made(alnum, 36), "hf_" + made(letters, 34),
		"sk-" + made(alnum, 48), "sk-ant-api03-" + made(alnum, 93) + "AA", "sk-proj-" + made(alnum, 60), "sk_live_" + made(alnum, 24),
		"xoxb-" + made("123456789", 12) + "-" + made("123456789", 13) + "-" + made(alnum, 24),
		"SG." + made(alnum, 22) + "." + made(alnum, 43), "SK" + made(hex, 32), made(letters, 3) + "8Q~" + made(alnum, 33),
		"eyJ" + made(alnum, 30) + ".eyJ" + made(alnum, 40) + "." + made(alnum, 43),
		"https://hooks.slack.com/services/" + made(capitals, 9) + "/" + made(capitals, 11) + "/" + made(alnum, 24),
		armour("BEGIN") + "\n" + made(alnum, 64) + "\n" + made(alnum, 20) + "==\n" + armour("END"),
		armour("BEGIN") + `\n` + made(alnum, 64) + `\n` + armour("END"),
	}
}

func TestTokensAreRedactedWhereverTheyStand(t *testing.T) {
	for _, token := range madeTokens() {
		for _, around := range []string{"@", "use @ here", "(@), then", "`@`", "{\"a\":\"@\"}", "first\n@\nlast", "X=@"} {
			got, count := Text(strings.Replace(around, "@", token, 1))
			if want := strings.Replace(around, "@", Marker, 1); got != want || count != 1 {
				t.Errorf("%q in %q: got %q and %d", token, around, got, count)
			}
		}
	}
}

func TestSecretsAreKnownByTheirPlace(t *testing.T) {
	word := "hunter" + "22"
	long := made(alnum, 40)
	for _, c := range []struct{ around, secret string }{
		{"postgres://app:§@db:5432/main", word}, {"redis://:§@cache", "swordfish"}, {"https://me:§@host/a@b", "p/a@ssw0rd"},
		{"amqp://me:§@host", "123456"}, {"Authorization: Bearer §", long}, {"-H 'authorization: token §'", made(hex, 40)},
		{`{"Authorization": "Basic §"}`, "dXNlcjpw" + "YXNz"}, {"send Bearer §.", long},
		{"password=§", "swordfish"}, {"password=§", "my" + "password"}, {"PGPASSWORD=§ psql", "top_secret"}, {"The password is §.", word},
		{"DB_PASSWORD=§ make", word}, {"the password: §.", word}, {"?password=§&user=me", word},
		{`password = "§"`, "two words"}, {`{\"password\":\"§\"}`, word}, {"Server=x;Pwd=§;", word}, {"password: §", "P@ss!word"},
		{"mysql --password § db", word}, {"curl -u me:§ host", word}, {"api_key: §", made(hex, 32)},
		{"aws_secret_access_key = §", made(alnum, 20) + "/" + made(alnum, 19)}, {"DATADOG_KEY=§", made(hex, 40)},
		{"password: §", "swordfish"}, {"  POSTGRES_PASSWORD: § # local\nport: 1", "swordfish"}, {"<password>§</password>", "swordfish"},
		{"mysql -u root -p§ db", word}, {"sshpass -p § ssh host", "swordfish"},
		{"ask § first", "<private>Dana\n<private>and</private> Lee</private>"}, {"ask §", "<private>Dana, who"},
		{"\x1b[1mpassword\x1b[0m: \x1b[32m§\x1b[0m", word}, {"use §", "ghp_" + long[:9] + "\x1b[0m" + long[9:36]},
		{"CREATE ROLE a PASSWORD '§'", "swordfish"}, {"**Password:** `§`", "swordfish"}, {"| user | password |\n|-|-|\n| a | § |", "swordfish"},
		{"TOKEN=§", made(alnum, 3000)},
		{"log: §", armour("BEGIN") + "\n" + made(alnum, 64) + "\n" + made(alnum, 7)},
		{"§\nand then it failed", armour("BEGIN") + "\nProc-Type: 4,ENCRYPTED\n\n" + made(alnum, 64)},
	} {
		got, count := Text(strings.Replace(c.around, "§", c.secret, 1))
		if got != strings.Replace(c.around, "§", Marker, 1) || count != 1 {
			t.Errorf("%q: got %q and %d", c.around, got, count)
		}
	}
}

func ordinaryTexts() []string {
	commit := made(hex, 40)
	digest := made(hex, 32)
	return []string{
		"fixed in " + commit, "sourcegraph broke at " + commit, "codecov commit: " + digest, "sha256:" + made(hex, 64),
		"heroku request, 123e4567-e89b-12d3-a456-426614174000", `{"progressKey":"` + digest + `","cacheKey":"` + digest + `"}`,
		"key: " + digest, "ticket=" + digest, "task rotate-the-api-token-3f9a1c", "risk-assessment-for-the-new-payment-flow-a1b2c3",
		"password := os.Getenv(\"DB_PASSWORD\")", "connect(user=user, password=password)", "password=self.password", "password: string;",
		"password=db_password", "the password is hashed", "the password is base64-encoded",
		"if password == other1234 {", "token = lexer.NextToken()", "token := s.tokens2[i]", "password=$DB_PASSWORD", "password: ${{ secrets.DB }}",
		`"password=" + input + "&x"`, "password: Option<String>", "The password: it must be long.", "max_token=4096", "PWD=/srv/app",
		"s.handleIncomingConnection(c)", "s.handleIncomingConnection ", "secret_key = settings.OAUTH2_SECRET", `token: "oauth2_access_token"`,
		"http://localhost:8080/users/@me", "ssh://git@host:22/repo", "postgres://user:${PASS}@db", "https://user:<password>@host",
		"Authorization: Bearer <token>", "Authorization: Bearer $TOKEN", "Authorization: required for every route", "use --password to set it",
		"keys start with " + armour("BEGIN") + " and are refused", "docker run -u 1000:1000 image", "--- PASS: TestParse2024 (0.00s)",
		"password: string", "login failed, password: expired", "The password: should be long", "Password: secret,", "password: config.password",
		"privateKey: process.env.OPERATOR_KEY!,", "password: process.env.DATABASE_PASSWORD",
		"mysql -u root -p shop", "find mysql -print", "ssh -p 2222 host", "<password>${env.DB}</password>",
		"The password reset broke in " + commit[:12], "the cache key is " + digest, "passwords are hashed with argon2id", "the token is valid for 30min",
		"see password-reset-flow-ab3d9f and AUTH-1234", "the `password` field is required", `["password", "username"]`, "An entry is identified by `namespace`",
		"| Field | Password |\n|---|---|\n| admin | required |", "docker login -u me -p $TOKEN", "the public key is " + made(alnum, 44), "Wrap it in `<private>` tags",
		"h1:" + made(alnum, 43) + "=", "数据库迁移失败 password：无",
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range ordinaryTexts() {
		if got, count := Text(text); got != text || count != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	pieces := slices.Concat(madeTokens(), ordinaryTexts(), strings.Fields(`password = : " ' \ @ :// -u curl Bearer Authorization x1 hunter22 & [ ]`), []string{" ", "\n", armour("BEGIN"), Marker})
	seeded.Check(t, 500, func(t *rapid.T) {
		once, _ := Text(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), ""))
		if twice, count := Text(once); twice != once || count != 0 {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}

func TestRulesAreReadAsTOMLReadsThem(t *testing.T) {
	var file struct {
		Rules []struct {
			ID, Regex, Path string
			Keywords        []string
			Entropy         float64
			SecretGroup     int
		}
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		t.Fatal(err)
	}
	rules := gitleaksRules()
	if len(rules) != len(file.Rules) {
		t.Fatalf("read %d of %d rules", len(rules), len(file.Rules))
	}
	for i, want := range file.Rules {
		got := rules[i]
		if got.id != want.ID || got.pattern != want.Regex || !slices.Equal(got.keywords, want.Keywords) ||
			got.entropy != want.Entropy || got.group != want.SecretGroup || got.forFiles != (want.Path != "") {
			t.Errorf("%s: got %+v", want.ID, got)
		}
		got.expression()
	}
}

func BenchmarkRedact(b *testing.B) {
	note := strings.Repeat("Retries in billing/retry.go are capped at three: see the token bucket. ", 6)
	log := strings.Join(ordinaryTexts(), "\n")
	for name, text := range map[string]string{
		"note": note, "note with a hash": note + made(hex, 40),
		"1 MB": strings.Repeat(log, 1<<20/len(log)), "4 MB": strings.Repeat(log, 4<<20/len(log)),
		"1 MB of labels": strings.Repeat("token:a://b:", 1<<20/12),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				find(text) // Text would remember that it is clean.
			}
		})
	}
}

func BenchmarkLoadRules(b *testing.B) {
	for b.Loop() {
		gitleaksRules()
	}
}

// Any text is safe to scan, however its forms are cut and joined.
func TestFragmentsOfFormsAreScannedToAnEnd(t *testing.T) {
	data, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := strings.NewReplacer(`\n`, "\n", `\e`, "\x1b", "§", "q7"+made(alnum, 20)).Replace(string(data)) + strings.Join(ordinaryTexts(), "\n")
	seeded.Check(t, 3000, func(t *rapid.T) {
		text := ""
		for range rapid.IntRange(1, 4).Draw(t, "fragments") {
			start := int(rapid.Uint64().Draw(t, "start") * 2654435761 % uint64(len(all)))
			text += all[start:min(start+rapid.IntRange(1, 70).Draw(t, "length"), len(all))]
		}
		once, _ := Text(text)
		if twice, _ := Text(once); twice != once || len(once) > 4*len(text)+len(Marker) {
			t.Fatalf("%q became %q, and then %q", text, once, twice)
		}
	})
}
