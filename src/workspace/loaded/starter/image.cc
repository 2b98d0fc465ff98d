// A starter, which reads a size and draws a red square on white. It needs no library.

#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

using Color = std::array<uint8_t, 3>;
using Image = std::vector<std::vector<Color>>;  // image[y][x]

std::string big_endian(uint32_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
    uint32_t crc = ~0u;
    for (uint8_t byte : type + data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return big_endian(data.size()) + type + data + big_endian(~crc);
}

// An RGB PNG, with its pixels stored uncompressed.
void save(const Image& image, const std::string& path) {
    std::string rows;
    for (const auto& row : image) {
        rows += '\0';
        for (const Color& pixel : row) rows.append(pixel.begin(), pixel.end());
    }
    std::string stream = "\x78\x01";
    for (size_t start = 0; start < rows.size(); start += 65535) {
        std::string block = rows.substr(start, 65535);
        size_t size = block.size();
        stream += {char(start + size == rows.size()), char(size), char(size >> 8), char(~size), char(~size >> 8)};
        stream += block;
    }
    uint32_t low = 1, high = 0;
    for (uint8_t byte : rows) low = (low + byte) % 65521, high = (high + low) % 65521;
    std::string header = big_endian(image[0].size()) + big_endian(image.size()) + std::string{8, 2, 0, 0, 0};
    std::ofstream(path, std::ios::binary) << "\x89PNG\r\n\x1a\n" << chunk("IHDR", header)
        << chunk("IDAT", stream + big_endian(high << 16 | low)) << chunk("IEND", "");
}

int main() {
    int size;
    std::cin >> size;
    Image image(size, std::vector<Color>(size, Color{255, 255, 255}));
    for (int y = size / 4; y < size - size / 4; ++y)
        for (int x = size / 4; x < size - size / 4; ++x) image[y][x] = {255, 0, 0};
    save(image, "output.png");
}
