// The contestant's way: scanf, adjacency vectors and a depth-first search.
// Reads `N M` and M edges of an acyclic graph numbered from 1; prints the value of each vertex in argv.
#include <cstdio>
#include <cstdlib>
#include <vector>

static std::vector<std::vector<int>> options;
static std::vector<int> value, stamp;

static int grundy(int vertex) {
    if (value[vertex] >= 0) return value[vertex];
    for (int option : options[vertex]) grundy(option);
    for (int option : options[vertex]) stamp[value[option]] = vertex;
    int mex = 0;
    while (stamp[mex] == vertex) mex++;
    return value[vertex] = mex;
}

int main(int argc, char** argv) {
    int vertices, edges, from, to;
    if (scanf("%d %d", &vertices, &edges) != 2) return 1;
    options.resize(vertices + 1);
    value.assign(vertices + 1, -1);
    stamp.assign(vertices + 1, 0);
    while (edges-- && scanf("%d %d", &from, &to) == 2) options[from].push_back(to);
    for (int vertex = 1; vertex <= vertices; vertex++) grundy(vertex);
    for (int i = 1; i < argc; i++) printf("%d\n", value[atoi(argv[i])]);
}
