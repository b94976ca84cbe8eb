! Automatic arrays, strings, results and private copies that are larger than the stack.
! PROCS: 1 2
! FLAGS: -O1
! OUTPUT: 1 3 4
! OUTPUT: 0 1
! OUTPUT: 1 1
! OUTPUT: 24000000 12000001
! OUTPUT: 12 13 14 15
program large_automatic
  implicit none
  integer :: b(4), i, n
!HPF$ DISTRIBUTE b(BLOCK)
  n = 2000 + command_argument_count()
  call work(n)
  call descend(1)
  call string(3*n*n)
!HPF$ INDEPENDENT
  do i = 1, 4
    b(i) = private(i, n*n)
  end do
  print '(4(i0,:,1x))', b
contains
  subroutine work(n)
    integer :: n, mapped(n,n), plain(n,n)
!HPF$ DISTRIBUTE mapped(*,BLOCK)
    mapped = 1
    plain = 2
    plain(2:,:) = plain(:n-1,:) + 1
    print '(3(i0,:,1x))', maxval(mapped), plain(n,n), maxval(next(plain))
  end subroutine

  function next(x)
    integer :: x(:,:), next(size(x, 1), size(x, 2))
    next = x + 1
  end function

  recursive subroutine descend(depth)
    integer :: depth, fixed(4000000)
    character(len=12000000) :: text
    fixed = depth
    text = 'a'
    if (depth > 0) call descend(depth - 1)
    print '(i0,1x,i0)', maxval(fixed), len_trim(text)
  end subroutine

  subroutine string(length)
    integer :: length
    character(len=length) :: text
    text = repeat('x', length)
    print '(i0,1x,i0)', len_trim(text // text), index(text // 'y', 'y')
  end subroutine

  pure integer function private(i, n)
    integer, intent(in) :: i, n
    integer :: varying(n), fixed(4000000)
    varying = i
    varying(i) = 9
    fixed = 2
    private = maxval(varying) + fixed(i) + varying(n)
  end function
end program
