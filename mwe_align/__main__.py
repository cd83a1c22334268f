from mwe_align.cli import run

if __name__ == "__main__":
    run()
