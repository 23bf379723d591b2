package hooks

func observeWatch(*moment) error { return nil }
