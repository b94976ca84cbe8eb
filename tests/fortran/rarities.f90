! Asynchronous I/O, EQUIVALENCE in a recursive procedure, type inquiries, Bessel orders, and a
! selector with side effects.
program rarities
  implicit none
  integer :: a(7), i, id
  logical :: is_pending
  character(5) :: word
!HPF$ DISTRIBUTE a(BLOCK)

  a = [(i, i = 1, 7)]
  open (10, status='scratch', asynchronous='yes', form='unformatted')
  write (10, asynchronous='yes', id=id) a
  wait (10, id=id)
  inquire (10, pending=is_pending)
  rewind (10)
  a = 0
  read (10) a
  print *, a, a%kind, word%len
  print '(7f9.5)', bessel_jn(0, a(3), 1.5d0), bessel_yn(1, 3, 2.0)
  call descend(3)
  select case (next_word())
  case ('a', 'aaa')
    print *, 'odd'
  case default
    print *, id
  end select
contains
  function next_word() result(text)
    character(:), allocatable :: text
    integer, save :: count = 1
    count = count + 1
    id = count
    text = repeat('a', count)
  end function

  recursive subroutine descend(n)
    integer, intent(in) :: n
    integer :: pair(2), second
    equivalence (pair(2), second)
    second = n
    if (n > 0) call descend(n - 1)
    print *, pair(2)
  end subroutine
end program
