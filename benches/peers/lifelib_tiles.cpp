// Prints the seconds and population of a run on lifelib's tiles, which have no Python interface.
// Takes an RLE file and an even number of generations.
#include "upattern.h"

#include <chrono>
#include <fstream>

int main(int, char** arguments) {
    auto start = std::chrono::steady_clock::now();
    std::ifstream file(arguments[1]);
    std::string body;
    for (std::string line; getline(file, line);)
        if (line[0] != 'x' && line[0] != '#') body += line;
    apg::upattern<apg::VTile28, 28> universe;
    universe.insertPattern(body);
    universe.advance(0, 0, atoi(arguments[2]));
    auto population = universe.totalPopulation();
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << seconds.count() << " " << population << std::endl;
}
