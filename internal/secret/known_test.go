package secret

import "testing"

const madeUp = "Zq8vTr41xPw"

func TestPasswordsInSettings(t *testing.T) {
	for _, test := range []struct {
		name, content string
		holds         bool
	}{
		{".npmrc", "//registry.npmjs.org/:_authToken=" + madeUp, true},
		{".npmrc", "//r/:_authToken=3f2b8c1e-77aa-4b0d-9c3e-5d6f7a8b9c0d", true},
		{".npmrc", "registry=https://r.corp/\nalways-auth=true\n//r/:_authToken=${NPM_TOKEN}", false},
		{".yarnrc.yml", "npmAuthToken: " + madeUp, true},
		{".yarnrc", `"//r/:_authToken" "` + madeUp + `"`, true},
		{".envrc", "use flake\nexport DB_PASSWORD=hunter22 # mine", true},
		{".envrc", "use flake\n# export DB_PASSWORD=" + madeUp, true},
		{".envrc", "use flake\nexport DB_PASSWORD=$(pass show db)\nexport TOKEN_FILE=token.txt\nexport PGPASSWORD=postgres", false},
		{".envrc", "export DATABASE_URL=postgres://bookshop:bookshop@localhost/shop", false},
		{"prod.auto.tfvars", `db_password = "correct horse battery"`, true},
		{"terraform.tfvars.json", "{\n  \"db_password\": \"Winter2031!\",\n}", true},
		{"terraform.tfvars", "ami = \"ami-0c55b159cbfafe1f0\"\nkey_name = \"deployer\"\nstate_key = \"prod/eu1\"\ndb_secret = \"shop-db\"", false},
		{".env.example", "DB_PASSWORD=" + madeUp, true},
		{".env.example", "DB_PASSWORD=changeme\nAPI_KEY=your-key-here\nJWT_SECRET=S3cret!\nURL=postgres://user:pass123@db/x", false},
		{".env", "SMTP=" + madeUp, true},
		{".env", "VITE_TITLE=Shop\nNEXT_PUBLIC_KEY=" + madeUp + "\nCLIENT_ID=" + madeUp, false},
		{"env.old", "DB_PASSWORD=hunter22", true},
		{"notes.txt", "# prod\nA=1\nDB_PASSWORD=" + madeUp, true},
		{"hosts.txt", "db.corp:5432:*:ann:" + madeUp, true},
		{"login", "machine api.corp login ann password " + madeUp, true},
		{"messages.properties", "login.password=Passwort\nlogin.token=Token2FA", false},
		{"ca.pem", "Modulus:\n  00:97:b8:fe:b4:3f:83:35:78:16:89:04:ec:2b:61:", false},
		{"env.py", "password = read_password", false},
		{"env.d.ts", "password: Secret1", false},
		{"test_login.py", `PASSWORD = "` + madeUp + `"`, false},
	} {
		if kind := new(Known).In(test.name, []byte(test.content)); (kind != "") != test.holds {
			t.Errorf("%s with %q: got %q", test.name, test.content, kind)
		}
	}
}

func TestCopies(t *testing.T) {
	for _, test := range []struct {
		origin, original, name, content string
		holds                           bool
	}{
		{".env", "DB_PASSWORD=" + madeUp, "db.py", "connect('" + madeUp + "')", true},
		{".env", "SMTP=" + madeUp, "notes.md", "SMTP=" + madeUp, true},
		{".env", "DB_PASSWORD=hunter22", ".env.example", "DB_PASSWORD=hunter22", true},
		{"site.p12", "0\x82\x00\x01binary", "bundle.bin", "0\x82\x00\x01binary", true},
		{".env", "DB_PASSWORD=bookshop\nPORT=80", ".env.example", "DB_PASSWORD=bookshop\nPORT=80", false},
		{".env", "DB_PASSWORD=bookshop", "README.md", "The bookshop", false},
		{".env", "PROJECT=" + madeUp, "app.py", "open('" + madeUp + "')", false},
		{".env", "", "__init__.py", "", false},
	} {
		var known Known
		known.Learn(test.origin, []byte(test.original))
		if kind := known.In(test.name, []byte(test.content)); (kind != "") != test.holds {
			t.Errorf("%s with %q: got %q", test.name, test.content, kind)
		}
	}
}

func TestCommand(t *testing.T) {
	for _, test := range []struct{ line, written, withheld, want string }{
		{"cat > .env <<EOF A=b EOF", ".env", "", "cat …"},
		{"A=b; cat > .env <<EOF A=$A EOF", ".env", "", "cat …"},
		{"A=b; echo 'cut short… > .env", ".env", "", "a command …"},
		{"sed -i s/PW/" + madeUp + "/ db.py", "db.py", "", "sed -i s/PW/[masked]/ db.py"},
		{"./rotate.sh hunter", ".env", "", "rotate.sh …"},
		{"cp a .env echo b >> .env", ".env", "", "cp …"},
		{"echo b | tee data.txt", "", "data.txt", "echo …"},
		{"git reset --hard && cp .env.example .env", ".env", "", ""},
		{"apply_patch .env, a.go, b.go and 2 more", ".env", "", ""},
		{"sqlite3 app.db 'delete from users'; echo done", "", "app.db", ""},
		{"echo .env >> .gitignore", ".gitignore", "", ""},
	} {
		var withheld []string
		if test.withheld != "" {
			withheld = []string{test.withheld}
		}
		if test.want == "" {
			test.want = test.line
		}
		if got := Command(test.line, []string{test.written}, withheld); got != test.want {
			t.Errorf("%q became %q, want %q", test.line, got, test.want)
		}
	}
}
