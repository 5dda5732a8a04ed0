if __name__ == "__main__":  # a process that `ui/errands.py` starts runs this file too
    from gbdt_app.ui import shell

    shell.start()
