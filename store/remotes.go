package store

import "strings"

// RemoteNames gives the repository's name at each remote: shop for git@host:team/shop.git.
func (v *Repo) RemoteNames() []string {
	if !v.Exists() {
		return nil
	}
	settings, _ := v.p.repo.Fields("config", "-z", "--get-regexp", `^remote\..*\.url$`) // It fails when there is none.
	var names []string
	for _, setting := range settings {
		url := strings.TrimSuffix(strings.TrimRight(setting, `/\`), ".git")
		names = append(names, url[strings.LastIndexAny(url, "/\\:\n")+1:])
	}
	return names
}
