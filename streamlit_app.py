if __name__ == "__main__":  # a process that a background job starts runs this file too
    from gbdt_app.hosts.streamlit import shell

    shell.start()
