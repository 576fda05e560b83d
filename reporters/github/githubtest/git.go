package githubtest

import (
	"net/http"
	"net/http/cgi"
)

// gitHandler serves git to a request with exactly one known token, as GitHub does for a private repository.
func gitHandler(root string) http.Handler {
	backend := &cgi.Handler{
		Path: "/usr/bin/env", Args: []string{"git", "http-backend"}, InheritEnv: []string{"PATH"},
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=token"},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, token, _ := r.BasicAuth()
		pushes := r.URL.RawQuery == "service=git-receive-pack"
		switch {
		case len(r.Header.Values("Authorization")) > 1:
			http.Error(w, `Duplicate header: "Authorization"`, http.StatusBadRequest)
		case token == ReadOnlyToken && pushes:
			http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
		case token != Token && token != PersonalToken && token != ReadOnlyToken:
			http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	})
}
