//go:build e2e

package e2e

import (
	"net"
	"slices"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func TestRigRunsScriptedCallsInIsolation(t *testing.T) {
	// Only an interface with a route could carry traffic off the machine.
	const probe = `cat note.txt; command -v coco; echo "routes=$(tail -n +2 /proc/net/route | wc -l)"`
	for _, client := range rig.Clients {
		t.Run(client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			got := p.Run(client, rig.Session{Steps: []rig.Step{
				{Call: rig.Shell(probe), Before: func() { p.Write("note.txt", `a "quoted" <note>`+"\n") }},
				{Text: "All finished."},
			}})

			turns := got.Requests.Of(rig.Turn)
			if len(turns) != 2 {
				t.Fatalf("the model got %d requests, want 2", len(turns))
			}
			for _, want := range []string{`a "quoted" <note>`, p.Bin + "/coco", "routes=0"} {
				if !turns.Last().Contains(want) {
					t.Errorf("the model was not told %q", want)
				}
			}
			if !strings.Contains(got.Stdout, "All finished.") {
				t.Errorf("the client did not print the model's answer: %s", got.Output)
			}
		})
	}
}

func TestRigHasOnlyLoopback(t *testing.T) {
	rig.NewProject(t) // skips where there is no namespace
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	// Some kernels put idle tunnel devices into every namespace.
	var up []string
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			up = append(up, i.Name)
		}
	}
	if !slices.Equal(up, []string{"lo"}) {
		t.Errorf("interfaces that are up: %q, want only lo", up)
	}
}

func TestRigDrivesInteractiveClaude(t *testing.T) {
	p := rig.NewProject(t)
	term := p.Start(rig.Claude, rig.Session{
		Args: []string{"--permission-mode", "default"},
		Steps: []rig.Step{
			{Call: rig.WriteFile("new.txt", "approved\n")},
			{Text: "All finished."},
		},
	})
	term.WaitFor("❯")
	term.Say("add the new file")
	term.WaitFor("Do you want")
	term.Key("Enter")
	term.WaitFor("All finished")

	if got := p.Read("new.txt"); got != "approved\n" {
		t.Errorf("new.txt holds %q after the write was approved", got)
	}
	if !term.Requests().Of(rig.Turn).Last().Contains("add the new file") {
		t.Error("the typed prompt did not reach the model")
	}
}
