package forge

import (
	"strings"
	"testing"
)

func TestRepositoryAt(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/acme/shop.git":                              "acme/shop",
		"git@github.com:acme/shop.git":                                  "acme/shop",
		"https://user:token@gitlab.com/group/sub/app/":                  "group/sub/app",
		"ssh://git@gitlab.example.com:2222/group/sub/app.git":           "group/sub/app",
		"https://acme@dev.azure.com/acme/Web%20Shop/_git/api":           "acme/Web Shop",
		"https://dev.azure.com/acme/_git/shop":                          "acme/shop",
		"git@ssh.dev.azure.com:v3/acme/shop/api":                        "acme/shop",
		"acme@vs-ssh.visualstudio.com:v3/acme/shop/api":                 "acme/shop",
		"https://acme.visualstudio.com/DefaultCollection/shop/_git/api": "acme/shop",
		"user:token@example.com:acme/shop":                              "",
		"/srv/git/acme/shop.git":                                        "",
		`C:/git/acme/shop`:                                              "",
		"":                                                              "",
	} {
		if got := RepositoryAt(address); got != want {
			t.Errorf("%q gave %q, want %q", address, got, want)
		}
	}
}

func TestALongCommentFitsTheCommandLineOfAz(t *testing.T) {
	post, err := Issue{Platform: Azure, Number: 42, Owner: "acme"}.Post("", strings.Repeat("- it's 100% <done>\n", 800), false)
	if err != nil {
		t.Fatal(err)
	}
	command := post.Commands()[0]
	if len(command) > 8191-500 || !strings.Contains(command, "left out for size") || len(post.Warnings) != 1 {
		t.Errorf("%d characters, with the warnings %v", len(command), post.Warnings)
	}
}
