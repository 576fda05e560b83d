// Package github reports a run to GitHub: through the files and log of a workflow step, and through the
// REST API as a comment or a pull request.
//
// Nothing here decides or changes a verdict, and nothing here runs git.
package github
