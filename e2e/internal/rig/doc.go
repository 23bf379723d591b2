// Package rig runs real agent clients against a scripted model, so that a test
// can assert on what the model was told.
//
// TestMain calls [Main], which builds coco and moves the tests into namespaces
// of their own: only loopback is reachable, and no process outlives them. A
// test makes a [Project], scripts the model's answers as [Step] values, and
// reads the [Requests] that the client sent:
//
//	p := rig.NewProject(t)
//	p.Coco("install")
//	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{
//		{Call: rig.Shell("make"), Tokens: 250_000},
//	}})
//	told := got.Requests.Of(rig.Turn).Last().Text()
//
// [Project.Start] runs the interactive client under tmux instead. A failed test
// keeps its scratch folder, with every request in it, and logs the path.
//
// The rig needs Linux, git, node and npm, and reads these variables:
//
//	E2E_CACHE  where clients are installed on first use (default: coco/clients in the user's cache)
//	E2E_COCO   a coco binary to test in place of a fresh build
//	CI         when set, a machine that cannot run the tests fails them instead of skipping
package rig
