package hooks

func observeHatch(*moment) error { return nil }
