// The least that a Qt window can cost. It prints a line once it has painted.
#include <QApplication>
#include <QMainWindow>
#include <QPlainTextEdit>
#include <QTimer>
#include <iostream>

class BareWindow : public QMainWindow {
    void paintEvent(QPaintEvent*) override {
        QTimer::singleShot(0, [] { std::cout << "painted" << std::endl; });
    }
};

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    BareWindow window;
    window.setCentralWidget(new QPlainTextEdit);
    window.resize(1280, 720);
    window.show();
    return QApplication::exec();
}
