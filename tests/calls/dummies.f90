! Dummies of every kind, with sections and recursion. Nothing is copied to every rank.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
module routines
  implicit none
contains
  recursive subroutine merge_sort(v, w)
    integer, intent(inout) :: v(:), w(:)
!HPF$ INHERIT v, w
    integer :: half
    half = size(v)/2
    if (half < 2) return
    w = v + 1
    call merge_sort(v(:half), w(:half))
    call merge_sort(v(half+1:), w(half+1:))
    v(:half) = v(:half) + w(size(v)-half+1:)
  end subroutine

  recursive subroutine pair(x, y, n)
    integer :: n, x(n,*), y(2:n+1,3)
    x(:,1:3) = x(:,1:3) + n*y
    if (y(2,1) > 1000) call pair(x, y, n)
  end subroutine

  recursive integer function total(x, depth) result(s)
    integer, intent(in) :: x(:,:), depth
    integer :: coarse(size(x,1),(size(x,2)+1)/2)
!HPF$ DISTRIBUTE x * ONTO *
!HPF$ ALIGN coarse(i,j) WITH x(i,2*j-1)
    coarse = x(:,::2) + depth
    s = sum(coarse)
    if (depth > 0) s = s + total(coarse, depth - 1) + total(x(size(x,1):1:-2,:), depth - 1)
  end function

  function scaled(x, by)
    integer, intent(in) :: x(:,:), by
    integer :: scaled(size(x,1),size(x,2))
!HPF$ DISTRIBUTE (CYCLIC,*) :: x, scaled
    scaled = by*x
  end function

  function longer(x) result(y)
    integer, intent(in) :: x(:)
    integer, allocatable :: y(:)
!HPF$ DISTRIBUTE y(BLOCK)
    allocate (y(size(x) + 1))
    y(1) = 7
    y(2:) = x
  end function

  subroutine rows(x, y)
    integer :: x(-1:,:), y(:,:)
!HPF$ TEMPLATE t(-1:2*size(x,1))
!HPF$ DISTRIBUTE t(BLOCK)
!HPF$ ALIGN x(i,*) WITH t(i)
!HPF$ ALIGN y(i,*) WITH t(2*i)
    integer :: j
    do j = 2, size(x,2)
      x(:,j) = x(:,j) + mod(x(:,j-1), 7) + y(:,j)
    end do
  end subroutine

  subroutine names(w)
    character(*) :: w(:)
!HPF$ DISTRIBUTE w(CYCLIC)
    w(2) = w(1)(2:) // 'z'
  end subroutine
end module

program dummies
  use routines
  implicit none
  integer, parameter :: n = 21
  integer :: a(n,n), c(3,n,2), v(n), w(n), plain(n,n), i, j
  character(2) :: words(4) = ['ab', 'cd', 'ef', 'gh']
!HPF$ DISTRIBUTE a(*,BLOCK)
!HPF$ DISTRIBUTE c(*,BLOCK,*)
!HPF$ DISTRIBUTE (BLOCK) :: v, words
!HPF$ DISTRIBUTE w(CYCLIC(2))
  forall (i = 1:n, j = 1:n) a(i,j) = mod(i*j, 11)
  forall (i = 1:3, j = 1:n) c(i,j,:) = i + j
  v = a(3,:)
  plain = 1
  call merge_sort(v, w)
  call merge_sort(a(2,:), a(5,n:1:-1))
  print *, v, w, sum(a)
  call pair(a(3:9,4:12:2), a(11:17,1:3), 7)
  call pair(c(:,2:4,1), c(:,2:4,2), 3)
  print *, sum(a), sum(c), total(a, 2), total(c(:,:,2), 1), total(plain, 1)
  plain = scaled(a, 2) + scaled(plain, 3)
  call rows(a, plain)
  call rows(plain(::2,:), a(:11,:))
  call rows(a(:5,:), a(6:10,:))
  call rows(a, a)
  a(:,1) = longer(v(2:))
  call names(words)
  call names(words(4:1:-1))
  print *, sum(a), sum(plain), a(n,n), words
end program
