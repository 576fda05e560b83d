// Package githubtest is a stand-in for GitHub on loopback: the REST calls that omk-ci makes, and git over HTTP.
//
// It keeps GitHub's awkward habits: lists come in pages, a workflow's token may not ask who it is, and
// a long text is refused.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"
)

// The one repository and its tokens.
const (
	Repository    = "acme/app"
	Token         = "token-of-a-workflow" // writes as Bot
	ReadOnlyToken = "token-of-a-fork"
	PersonalToken = "token-of-a-person" // writes as Person
	Bot           = "github-actions[bot]"
	Person        = "maintainer"
)

// User wrote something.
type User struct {
	Login string `json:"login"`
}

// Comment is on the pull request or issue with that number.
type Comment struct {
	ID     int    `json:"id"`
	Number int    `json:"-"`
	User   User   `json:"user"`
	Body   string `json:"body"`
	URL    string `json:"html_url"`
}

// Pull is an open pull request.
type Pull struct {
	Number     int    `json:"number"`
	Title      string `json:"title"`
	Body       string `json:"body"`
	URL        string `json:"html_url"`
	Head, Base string `json:"-"`
}

// Server is the stand-in. Its API is under /api/v3, as on GitHub Enterprise Server.
type Server struct {
	*httptest.Server
	API string
	// Intercept, if set before the first request, gets each one, and may pass it to next.
	Intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)

	mu       sync.Mutex
	comments []Comment
	lastID   int
	pulls    []Pull
}

// Start serves the bare repository gitRoot/acme/app.git too, if there is one. The caller closes it.
func Start(gitRoot string) *Server {
	s := &Server{}
	routes := http.NewServeMux()
	const repo = " /api/v3/repos/" + Repository
	for pattern, answer := range map[string]func(call) (int, any){
		"GET /api/v3/user":                      s.user,
		"GET" + repo:                            func(call) (int, any) { return http.StatusOK, map[string]string{"default_branch": "main"} },
		"GET" + repo + "/issues/{n}/comments":   s.listComments,
		"POST" + repo + "/issues/{n}/comments":  s.createComment,
		"PATCH" + repo + "/issues/comments/{n}": s.editComment,
		"GET" + repo + "/pulls":                 s.listPulls,
		"POST" + repo + "/pulls":                s.createPull,
		"PATCH" + repo + "/pulls/{n}":           s.editPull,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			status, body := admit(w, r, answer)
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body) // the client has gone
		})
	}
	routes.Handle("/"+Repository+".git/", gitHandler(gitRoot))
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Intercept != nil {
			s.Intercept(w, r, routes)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	s.Start() // handlers read s.Server
	s.API = s.URL + "/api/v3"
	return s
}

// call is a request that passed the checks which all share.
type call struct {
	*http.Request
	header http.Header // of the answer
	login  string
	n      int // the number in the path
	sent   struct{ Title, Body, Head, Base string }
}

func admit(w http.ResponseWriter, r *http.Request, answer func(call) (int, any)) (int, any) {
	token := r.Header.Get("Authorization")
	c := call{Request: r, header: w.Header()}
	c.login = map[string]string{"Bearer " + Token: Bot, "Bearer " + ReadOnlyToken: Bot, "Bearer " + PersonalToken: Person}[token]
	c.n, _ = strconv.Atoi(r.PathValue("n"))
	switch {
	case c.login == "":
		return refuse(http.StatusUnauthorized, "Bad credentials")
	case r.Method == http.MethodGet:
	case token == "Bearer "+ReadOnlyToken:
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	case json.NewDecoder(r.Body).Decode(&c.sent) != nil:
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	case utf8.RuneCountInString(c.sent.Body) > 65536:
		return refuse(http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
	}
	return answer(c)
}

func refuse(status int, message string) (int, any) {
	return status, map[string]string{"message": message}
}

func (s *Server) user(c call) (int, any) {
	if c.login == Bot {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return http.StatusOK, User{c.login}
}

func (s *Server) listComments(c call) (int, any) {
	thread := slices.DeleteFunc(slices.Clone(s.comments), func(comment Comment) bool { return comment.Number != c.n })
	size, _ := strconv.Atoi(c.FormValue("per_page"))
	page, _ := strconv.Atoi(c.FormValue("page"))
	size, page = min(cmp.Or(size, 30), 100), max(page, 1)
	if page*size < len(thread) {
		c.header.Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, s.URL, c.URL.Path, size, page+1))
	}
	return http.StatusOK, thread[min((page-1)*size, len(thread)):min(page*size, len(thread))]
}

func (s *Server) createComment(c call) (int, any) {
	return http.StatusCreated, s.add(c.n, c.login, c.sent.Body)
}

func (s *Server) add(number int, login, body string) Comment {
	s.lastID++
	url := fmt.Sprintf("%s/%s/pull/%d#issuecomment-%d", s.URL, Repository, number, s.lastID)
	s.comments = append(s.comments, Comment{ID: s.lastID, Number: number, User: User{login}, Body: body, URL: url})
	return s.comments[len(s.comments)-1]
}

// editComment lets a token that can write edit anybody's comment, as GitHub does.
func (s *Server) editComment(c call) (int, any) {
	i := slices.IndexFunc(s.comments, func(comment Comment) bool { return comment.ID == c.n })
	if i < 0 {
		return refuse(http.StatusNotFound, "Not Found")
	}
	s.comments[i].Body = c.sent.Body
	return http.StatusOK, s.comments[i]
}

func (s *Server) listPulls(c call) (int, any) {
	return http.StatusOK, slices.DeleteFunc(slices.Clone(s.pulls), func(pull Pull) bool { return "acme:"+pull.Head != c.FormValue("head") })
}

func (s *Server) createPull(c call) (int, any) {
	if slices.ContainsFunc(s.pulls, func(pull Pull) bool { return pull.Head == c.sent.Head }) {
		return refuse(http.StatusUnprocessableEntity, "A pull request already exists for acme:"+c.sent.Head+".")
	}
	pull := Pull{Number: len(s.pulls) + 1, Title: c.sent.Title, Body: c.sent.Body, Head: c.sent.Head, Base: c.sent.Base}
	pull.URL = fmt.Sprintf("%s/%s/pull/%d", s.URL, Repository, pull.Number)
	s.pulls = append(s.pulls, pull)
	return http.StatusCreated, pull
}

func (s *Server) editPull(c call) (int, any) {
	if c.n < 1 || c.n > len(s.pulls) {
		return refuse(http.StatusNotFound, "Not Found")
	}
	pull := &s.pulls[c.n-1]
	pull.Title, pull.Body, pull.Base = c.sent.Title, c.sent.Body, cmp.Or(c.sent.Base, pull.Base)
	return http.StatusOK, pull
}

// AddComment writes as somebody else would.
func (s *Server) AddComment(number int, login, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(number, login, body)
}

// DeleteComments empties every thread.
func (s *Server) DeleteComments() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.comments = nil
}

// Comments returns all of them, the oldest first.
func (s *Server) Comments() []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.comments)
}

// Pulls returns all of them, the oldest first.
func (s *Server) Pulls() []Pull {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pulls)
}
