package hooks

func observeCtx(*moment) error { return nil }
