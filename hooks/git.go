package hooks

// runGit handles `coco hook git <name> [args]`.
func runGit(*invocation, []string) error { return nil }
