if __name__ == "__main__":  # a background job's process imports this file too, and must not start the app
    from gbdt_app.hosts.streamlit import shell

    shell.start()
