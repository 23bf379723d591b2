package secret

import (
	"strings"
	"testing"
)

// The samples are assembled here so that this file holds nothing that looks like a credential.
var (
	filler = strings.Repeat("a1B2", 10)
	tokens = []string{
		"ghp_" + filler, "github_pat_" + filler, "glpat-" + filler, "xoxb-" + filler, "sk-ant-api03-" + filler, "sk-" + filler,
		"sk-svcacct-" + filler, "sk-or-v1-" + filler, "pypi-AgE" + filler,
		"sk_live_" + filler, "AKIA" + strings.ToUpper(filler[:16]), "AIza" + filler[:35], "npm_" + filler[:36], "hf_" + filler,
		"-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + filler + "\n-----END OPENSSH PRIVATE KEY-----",
		"-----BEGIN RSA " + "PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n" + filler,
		`{"private_key": "-----BEGIN ` + `PRIVATE KEY-----\n` + filler,
		"aws_secret_access_key = " + filler,
		`["key\nghp_` + filler + `\n"]`, `"\u0022sk-ant-api03-` + filler, "?q=a%20glpat-" + filler, `"\tsk_live_` + filler,
		`"{\"aws_secret_access_key\": \"` + filler, `"-----BEGIN ` + `PRIVATE KEY-----\n",` + "\n  \"" + filler,
	}
)

func TestCredentialsAreFoundAndMasked(t *testing.T) {
	for _, token := range tokens {
		text := strings.Repeat("code task-list ", 100) + token + "\n"
		if inSource(text) == "" {
			t.Errorf("missed %q", token)
		}
		if masked := Mask(text); strings.Contains(strings.ToLower(masked), "a1b2a1b2") {
			t.Errorf("%q is masked as %q", token, masked[1500:])
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"export DB_PASSWORD=hunter2 && make":                              "export DB_PASSWORD=[masked] && make",
		`{"api_key": "correct horse"}`:                                    `{"api_key": "[masked]"}`,
		"the password is hunter22, use it":                                "the password is [masked], use it",
		"psql postgres://app:s3cret@db/orders":                            "psql postgres://app:[masked]@db/orders",
		"curl -H 'Authorization: Bearer abc.def.ghi.jk'":                  "curl -H 'Authorization: Bearer [masked]'",
		"curl -s -u ada:hunter localhost":                                 "curl -s -u ada:[masked] localhost",
		"apikey： madeup_4u8Xy72，密码是hunter22。":                             "apikey： [masked]，密码是[masked]。",
		"la contraseña es hunter22":                                       "la contraseña es [masked]",
		"ALTER USER app WITH PASSWORD 'MadeUp!';":                         "ALTER USER app WITH PASSWORD '[masked]';",
		"login --password hunter22":                                       "login --password [masked]",
		"mysql -u root -pMadeUp123 db":                                    "mysql -u root -p[masked] db",
		"mysqldump -p'made up' db":                                        "mysqldump -p[masked] db",
		"docker login -u a -p madeup registry":                            "docker login -u a -p [masked] registry",
		"sshpass -p madeup ssh host":                                      "sshpass -p [masked] ssh host",
		"echo madeup | sudo -S make install":                              "echo [masked] | sudo -S make install",
		"redis-cli -h db -a madeup ping":                                  "redis-cli -h db -a [masked] ping",
		"openssl rsa -passin pass:madeup":                                 "openssl rsa -passin pass:[masked]",
		"tool --db-pass 'made up' --api-key MadeUpKey":                    "tool --db-pass [masked] --api-key [masked]",
		"export DB_PASS=madeup; MYSQL_PWD=madeup make":                    "export DB_PASS=[masked]; MYSQL_PWD=[masked] make",
		"export OPENAI_KEY=MadeUp12345":                                   "export OPENAI_KEY=[masked]",
		"db_pass: MadeUp1":                                                "db_pass: [masked]",
		"open https://a.example/mcp?key=madeup7key4tides2&v=2":            "open https://a.example/mcp?key=[masked]&v=2",
		"GET /b?sv=2024&sig=made%2Fup4sig%3D.":                            "GET /b?sv=2024&sig=[masked].",
		"/weather?q=Oslo&appid=00ff00ff00ff00ff":                          "/weather?q=Oslo&appid=[masked]",
		"https://hooks.slack.com/services/T0/B0/madeupmadeupmadeupmadeup": "https://hooks.slack.com/services/T0/B0/[masked]",
		"/bot123456789:AA" + strings.Repeat("m", 33) + "/getMe":           "/bot123456789:[masked]/getMe",
		"00ff00ff00ff00ff00ff00ff00ff00ff.Ma4dE7uPk2Ey9xQz":               "[masked]",
		"here you go: `m4d3up7k2ey9x1qz8w5v`, thanks":                     "here you go: `[masked]`, thanks",
		"これですMa4dE7uPk2Ey9xQz/Lw8+Rt5=。":                                  "これです[masked]。",
		"Use Ma4dE7uPk2Ey9xQzLw8Rt5.":                                     "Use [masked].",
		" 0a1b2c3d4e5f60718293a4b5c6d7e8f9\n":                             " [masked]\n",
		`{"password":"made up"}`:                                          `{"password":"[masked]"}`,
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Fix the password reset flow and refresh the token before it expires", "use token v2", "TOKEN=$GITHUB_TOKEN make release",
		"if token == nil { return }", "a disk-usage-reporting-and-alerting-service", "the token is base64url encoded",
		`const header = "-----BEGIN ` + `PRIVATE KEY-----"`, "bearer authentication is required", "http://localhost:8080/a@b",
		"mysql -u root -p orders", "mkdir -p build && docker run -p 8080:80 app", "add a --password flag", "--- PASS: TestExport1", "PWD=/srv/app",
		"SORT_KEY=created_at", "DB_PASS=$DB_PASS", "docker login -u a --password-stdin", "BYPASS=true", "ssh -p 2222 host", "mysql --port=3306",
		"/orders?sort_key=created_at_desc&code=NO", "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567", "0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9",
		"the sum is 0a1b2c3d4e5f60718293a4b5c6d7e8f9", "TestUTF8ToBase64HandlesX509Input", "notes/01HQ3K5V7X8Y9Z0A1B2C3D4E5F.md",
		"/nix/store/m4d3up7k2ey9x1qz8w5v-bash", "https://docs.example/d/Ma4dE7uPk2Ey9xQzLw8Rt5/edit", "toolu_Ma4dE7uPk2Ey9xQzLw8Rt5", "x86_64-unknown-linux-gnu2.17",
	} {
		if got := Mask(text); got != text || inSource(text) != "" {
			t.Errorf("%q became %q (%s)", text, got, inSource(text))
		}
	}
	if kind := inSource("AKIA" + "IOSFODNN7EXAMPLE OPENAI_KEY=sk-" + strings.Repeat("x", 30)); kind != "" {
		t.Errorf("a placeholder is taken for %s", kind)
	}
}

func TestInReply(t *testing.T) {
	const hash = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"
	for _, test := range []struct{ asked, reply, want string }{
		{"Connected. Now paste the API key.", hash, masked},
		{"What is the database password?", "hunter22!", masked},
		{"请提供密钥", "`0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9`", masked},
		{"Which commit broke it?", hash, hash},
		{"Shall I rotate the token?", "continue", "continue"},
		{"Shall I rotate the token?", "use v2 first", "use v2 first"},
		{"Where is the key kept?", "config/keys2.json", "config/keys2.json"},
		{"The keyboard test is fixed. Which release?", "v1.22.0-rc1", "v1.22.0-rc1"},
	} {
		if got := InReply(test.asked, test.reply); got != test.want {
			t.Errorf("%q after %q became %q", test.reply, test.asked, got)
		}
	}
}

func TestAdded(t *testing.T) {
	first, second := "ghp_"+filler, "ghp_"+strings.Repeat("c3D4", 10)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat(filler+"\n", 20)
	for name, test := range map[string]struct{ old, now, want string }{
		"typed in":            {"token = ''", "token = '" + first + "'", "a GitHub token"},
		"in a new file":       {"", key, "a private key"},
		"beside an old one":   {first, first + "\n" + second, "a GitHub token"},
		"replaced":            {first, second, "a GitHub token"},
		"in UTF-16":           {"", strings.Join(strings.Split(first+"\n", ""), "\x00"), "a GitHub token"},
		"moved":               {first + "\na = 1", "a = 2\n" + first, ""},
		"after a near miss":   {first, "ghp_" + strings.Repeat(" ", 365) + first, ""},
		"given other endings": {key, strings.ReplaceAll(key, "\n", "\r\n    "), ""},
		"removed":             {first, "", ""},
		"a placeholder":       {"", "ghp_" + strings.Repeat("x", 36), ""},
	} {
		if kind := new(Known).Added("a.py", []byte(test.old), []byte(test.now)); kind != test.want {
			t.Errorf("%s: got %q", name, kind)
		}
	}
}

func TestInName(t *testing.T) {
	for _, name := range strings.Fields(".env app/.env.local .env.production prod.env id_rsa .ssh/id_ed25519_work tls/server.KEY cert.pem credentials.json .aws/credentials secrets.yaml .netrc " +
		".env-prod .env_local .dev.vars secrets.tfvars terraform.tfstate.backup " +
		".env~ #.env# .env.swp credentials.json.bak id_rsa.old server.key.orig secrets.prod.yaml prod-secrets.json .secrets .env.public-api my-template-app.env " +
		".env.bak.2 credentials.json.2026-03-10 .env+copy credentials+(1).json secrets+copy+2.yml") {
		name = strings.ReplaceAll(name, "+", " ")
		if !InName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for _, name := range strings.Fields(".env.example .env.sample example.env .envrc env.go .env.d.ts id_rsa.pub public.pem secrets.go credentials.py docs/secrets.md keyboard.txt " +
		"secrets.example.yaml secrets.enc.yaml secrets-manager.yaml public_key.pem .env.example.bak secrets.go.orig notes.txt~ 2026 ~") {
		if InName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, token := range tokens {
		f.Add("before ", " after "+token)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		if text := before + "\n " + tokens[0] + " " + after; strings.Contains(Mask(text), " "+tokens[0]+" ") || inSource(text) == "" {
			t.Errorf("the token survives in %q", text)
		}
	})
}

func inSource(content string) string { return new(Known).In("a.py", []byte(content)) }
